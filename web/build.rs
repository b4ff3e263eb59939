//! Gathers `lessons/` into one file with a lesson in JSON on each line, so that adding a lesson takes no Rust.

use std::error::Error;
use std::path::PathBuf;
use std::{env, fs};

use serde_json::Value;

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=lessons");
    let mut files: Vec<PathBuf> =
        fs::read_dir("lessons")?.map(|entry| Ok(entry?.path())).collect::<std::io::Result<_>>()?;
    files.retain(|file| file.extension().is_some_and(|extension| extension == "yaml"));
    files.sort();
    let mut lines = Vec::new();
    for file in files {
        let value: Value = serde_yaml::from_str(&fs::read_to_string(&file)?)
            .map_err(|error| format!("{}: {error}", file.display()))?;
        match value {
            Value::Array(lessons) => lines.extend(lessons.iter().map(Value::to_string)),
            lesson => lines.push(lesson.to_string()),
        }
    }
    Ok(fs::write(PathBuf::from(env::var("OUT_DIR")?).join("lessons.jsonl"), lines.join("\n"))?)
}
