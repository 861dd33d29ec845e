//! The analysis board without its engine, so that the board works while the weights load.
#![no_main]

use wasm_bindgen::prelude::wasm_bindgen;

/// The reply to a request.
#[wasm_bindgen]
pub fn answer(request: &[u8]) -> String {
    outflank::study::answer(request)
}
