//! Reads one JSON object a line, with `input` and `options`, and prints each one's report on a line.

use podcalc_core::Options;
use serde::Deserialize;

#[derive(Deserialize)]
struct Case {
    input: String,
    #[serde(default)]
    options: Options,
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    for line in std::io::stdin().lines() {
        let Case { input, options } = serde_json::from_str(&line?)?;
        println!("{}", serde_json::to_string(&podcalc_core::analyze(&input, &options))?);
    }
    Ok(())
}
