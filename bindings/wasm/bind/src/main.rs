//! `bind FOLDER MODULE...` writes each module of WebAssembly to a folder, with its JavaScript.

use anyhow::Context;
use wasm_bindgen_cli_support::Bindgen;

fn main() -> anyhow::Result<()> {
    let mut arguments = std::env::args_os().skip(1);
    let folder = arguments.next().context("usage: bind FOLDER MODULE...")?;
    for module in arguments {
        Bindgen::new()
            .input_path(module)
            .web(true)?
            .typescript(true)
            .omit_default_module_path(true)
            .remove_name_section(true)
            .generate(&folder)?;
    }
    Ok(())
}
