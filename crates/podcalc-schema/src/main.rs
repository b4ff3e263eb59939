//! A crate of its own, so that xtask builds without the engine and the engine ships without schemars.

use podcalc_core::{Options, Report};
use schemars::generate::SchemaSettings;

fn main() {
    let report = SchemaSettings::draft07().for_serialize().into_generator().into_root_schema_for::<Report>();
    let options = SchemaSettings::draft07().for_deserialize().into_generator().into_root_schema_for::<Options>();
    println!("{}", serde_json::json!({"version": env!("CARGO_PKG_VERSION"), "report": report, "options": options}));
}
