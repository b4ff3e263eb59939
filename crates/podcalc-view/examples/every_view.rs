//! Prints the report and every view of each input, so that two builds can be compared with `diff`.
//!
//! `cargo run --package podcalc-view --example every_view -- tests/conformance/*.jsonl web/examples/*`

#[path = "../tests/prose/outline.rs"]
mod outline;

use std::error::Error;
use std::io::{BufWriter, Write};

use outline::outline;
use podcalc_core::{Analyzer, Options, Source};
use podcalc_view::{Id, LoadTopic, PanelKind, Question, WorkloadId};
use serde::Deserialize;

const MOST_EXPLAINED_WORKLOADS: usize = 3;
const PANELS: [PanelKind; 7] = [
    PanelKind::Quota,
    PanelKind::Cluster,
    PanelKind::Rollouts,
    PanelKind::Load(LoadTopic::Cpu),
    PanelKind::Load(LoadTopic::Memory),
    PanelKind::Load(LoadTopic::Autoscalers),
    PanelKind::Load(LoadTopic::RightSize),
];

#[derive(Deserialize)]
struct Case {
    name: String,
    input: String,
    #[serde(default)]
    options: Options,
}

fn main() -> Result<(), Box<dyn Error>> {
    let mut out = BufWriter::new(std::io::stdout().lock());
    for path in std::env::args().skip(1) {
        let text = std::fs::read_to_string(&path)?;
        if !path.ends_with(".jsonl") {
            print_case(&mut out, &Case { name: path, input: text, options: Options::default() })?;
            continue;
        }
        for line in text.lines() {
            print_case(&mut out, &serde_json::from_str(line)?)?;
        }
    }
    Ok(())
}

fn print_case(out: &mut impl Write, case: &Case) -> std::io::Result<()> {
    let analysis = Analyzer::default().analyze(&[Source::new(&case.input)], &case.options);
    let overview = podcalc_view::overview(&analysis);
    write!(out, "=== {}\nreport{}overview{}", case.name, outline(&analysis.report()), outline(&overview))?;
    write!(out, "rows{}", outline(&podcalc_view::rows(&analysis)))?;
    let skipped = overview.workloads.saturating_sub(MOST_EXPLAINED_WORKLOADS);
    for workload in WorkloadId::all(overview.workloads).skip(skipped) {
        write!(out, "workload{}", outline(&podcalc_view::explain(&analysis, workload, None)))?;
    }
    let capacity = case.options.scenario.new_node.as_ref().map(|_| PanelKind::Capacity);
    for kind in PANELS.into_iter().chain(capacity) {
        let question = Question { panel: Some(kind), ..Question::default() };
        write!(out, "panel{}", outline(&podcalc_view::panel(&analysis, &question, None)))?;
    }
    Ok(())
}
