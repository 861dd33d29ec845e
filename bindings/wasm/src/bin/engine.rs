//! The engine, on the one thread of a worker.
#![no_main]

use outflank::request::{self, Request};
use outflank::{Stop, study};
use wasm_bindgen::prelude::{JsError, wasm_bindgen};

#[wasm_bindgen(raw_module = "../serve.js")]
extern "C" {
    #[wasm_bindgen(js_name = isAbandoned)]
    fn is_abandoned() -> bool;

    #[wasm_bindgen(js_name = wantsReports)]
    fn wants_reports() -> bool;

    #[wasm_bindgen(js_name = sendReport)]
    fn send_report(report: &str);
}

#[wasm_bindgen]
pub struct Engine(outflank::Engine);

#[wasm_bindgen]
impl Engine {
    #[wasm_bindgen(constructor)]
    pub fn new(hash_mb: Option<i32>) -> Result<Engine, JsError> {
        Ok(Engine(outflank::Engine::new(request::options(None, hash_mb.map(i64::from))?)?))
    }

    /// The result of a task, as JSON. Its progress is reported until it ends or is abandoned.
    pub fn answer(&mut self, task: &str, game: &str, options: &str) -> Result<String, JsError> {
        let (record, request) = (request::read(game)?.0, Request::from_json(options)?);
        let mut report = |step| serde_json::to_string(&step).iter().for_each(|it| send_report(it));
        let (report, stop) =
            (wants_reports().then_some(&mut report as _), Stop::when(is_abandoned));
        let answer = self.0.answer(task.parse()?, &record, &request, &stop, report)?;
        Ok(serde_json::to_string(&answer)?)
    }

    /// Works on a question of the analysis board until it is answered or abandoned.
    pub fn think(&mut self, question: &str) {
        study::think(&mut self.0, question, &Stop::when(is_abandoned), send_report);
    }
}
