//! The two functions of `outflank::study`, for a browser's workers. Each is built into a module of
//! its own, so that the board works while the engine's weights load.

#[cfg(feature = "engine")]
mod engine;

/// The reply to a request.
#[cfg(not(feature = "engine"))]
#[wasm_bindgen::prelude::wasm_bindgen]
pub fn answer(request: &[u8]) -> String {
    outflank::study::answer(request)
}
