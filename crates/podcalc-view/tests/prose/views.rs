//! Every view of every example and lesson, and the view that each myth opens on.

use std::path::{Path, PathBuf};

use podcalc_core::{Analysis, NewNode, Options};
use podcalc_view::compare::Earlier;
use podcalc_view::{Id, LoadTopic, PanelKind, Question, WorkloadId};
use serde::Deserialize;

use crate::analyze;
use crate::outline::outline;

const PANELS: [(&str, PanelKind); 9] = [
    ("quota", PanelKind::Quota),
    ("nodes", PanelKind::Cluster),
    ("rollouts", PanelKind::Rollouts),
    ("capacity", PanelKind::Capacity),
    ("compare", PanelKind::Compare),
    ("cpu", PanelKind::Load(LoadTopic::Cpu)),
    ("memory", PanelKind::Load(LoadTopic::Memory)),
    ("autoscalers", PanelKind::Load(LoadTopic::Autoscalers)),
    ("right-size", PanelKind::Load(LoadTopic::RightSize)),
];

#[derive(Default, Deserialize)]
#[serde(default)]
struct Lesson {
    name: String,
    manifest: String,
    options: Options,
    open: Open,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Open {
    view: String,
    workload: WorkloadId,
}

fn web(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../web").join(path)
}

/// The name and the text of each file in a folder.
fn files(folder: &str) -> Vec<(String, String)> {
    let paths = std::fs::read_dir(web(folder)).unwrap().map(|entry| entry.unwrap().path());
    let read =
        |path: PathBuf| (path.file_stem().unwrap().to_str().unwrap().into(), std::fs::read_to_string(path).unwrap());
    paths.map(read).collect()
}

fn section(title: &str, view: &impl serde::Serialize) -> String {
    format!("=== {title}{}", outline(view))
}

fn panel(analysis: &Analysis, kind: PanelKind, baseline: Option<&Earlier>) -> serde_yaml::Value {
    let question = Question { panel: Some(kind), ..Question::default() };
    let mut panel = serde_yaml::to_value(podcalc_view::answer(analysis, &question, baseline).panel).unwrap();
    // The list of instance types is data, and the same for every input.
    if let Some(choices) = panel.get_mut("choices") {
        choices["instances"] = serde_yaml::Value::Null;
    }
    panel
}

fn every_view(text: &str, options: &Options) -> String {
    let mut node = NewNode::default();
    node.instance = Some("m5.large".into());
    let mut options = options.clone();
    options.scenario.new_node.get_or_insert(node);
    let analysis = analyze(text, &options);
    options.kubernetes = Some("1.30".parse().unwrap());
    let baseline = analyze(text, &options).into();

    let rows = podcalc_view::rows(&analysis);
    let mut snapshot = section("overview", &podcalc_view::overview(&analysis)) + &section("rows", &rows);
    for (workload, row) in WorkloadId::enumerate(&rows) {
        snapshot += &section(&format!("{} {}", row.kind, row.name), &podcalc_view::explain(&analysis, workload, None));
    }
    for (name, kind) in PANELS {
        snapshot += &section(name, &panel(&analysis, kind, Some(&baseline)));
    }
    snapshot
}

#[test]
fn examples() {
    for (name, text) in files("examples") {
        insta::assert_snapshot!(format!("example-{name}"), every_view(&text, &Options::default()));
    }
}

#[test]
fn lessons() {
    for (_, file) in files("lessons").iter().filter(|(name, _)| name != "myths") {
        let lesson: Lesson = serde_yaml::from_str(file).unwrap();
        insta::assert_snapshot!(format!("lesson-{}", lesson.name), every_view(&lesson.manifest, &lesson.options));
    }
}

#[test]
fn myths() {
    let myths: Vec<Lesson> =
        serde_yaml::from_str(&std::fs::read_to_string(web("lessons/myths.yaml")).unwrap()).unwrap();
    let mut snapshot = String::new();
    for myth in myths.iter().filter(|myth| !myth.manifest.is_empty()) {
        let analysis = analyze(&myth.manifest, &myth.options);
        let view = if myth.open.view.is_empty() { "breakdown" } else { &myth.open.view };
        let shown = match PANELS.iter().find(|(name, _)| *name == view) {
            Some((_, kind)) => panel(&analysis, *kind, None),
            None => {
                serde_yaml::to_value(podcalc_view::explain(&analysis, myth.open.workload, None)).unwrap()[view].clone()
            }
        };
        snapshot += &section(&format!("{}: {view}", myth.name), &shown);
    }
    insta::assert_snapshot!(snapshot);
}
