//! The engine, on the one thread of a worker.

use outflank::{Engine, Options, Stop, study};
use wasm_bindgen::prelude::{JsError, wasm_bindgen};

// The worker defines these.
#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_name = isAbandoned)]
    fn is_abandoned() -> bool;

    #[wasm_bindgen(js_name = sendReport)]
    fn send_report(report: &str);
}

#[wasm_bindgen]
pub struct Thinker(Engine);

#[wasm_bindgen]
impl Thinker {
    #[wasm_bindgen(constructor)]
    pub fn new() -> Result<Thinker, JsError> {
        Ok(Thinker(Engine::new(Options::default())?))
    }

    /// Works on a question until it is answered or abandoned.
    pub fn think(&mut self, question: &str) {
        study::think(&mut self.0, question, &Stop::when(is_abandoned), send_report);
    }
}
