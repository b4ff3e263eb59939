//! Gathers `lessons/` into one JSON file, so that adding a lesson takes no Rust.

use std::error::Error;
use std::path::PathBuf;
use std::{env, fs};

use serde_json::{Value, json};

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=lessons");
    let mut files: Vec<PathBuf> =
        fs::read_dir("lessons")?.map(|entry| Ok(entry?.path())).collect::<std::io::Result<_>>()?;
    files.retain(|file| file.extension().is_some_and(|extension| extension == "yaml"));
    files.sort();
    let (mut lessons, mut myths) = (Vec::new(), Value::Null);
    for file in files {
        let value: Value = serde_yaml::from_str(&fs::read_to_string(&file)?)
            .map_err(|error| format!("{}: {error}", file.display()))?;
        if file.ends_with("myths.yaml") { myths = value } else { lessons.push(value) }
    }
    let shelf = json!({"lessons": lessons, "myths": myths});
    Ok(fs::write(PathBuf::from(env::var("OUT_DIR")?).join("lessons.json"), shelf.to_string())?)
}
