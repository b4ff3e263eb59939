//! Text in the middle of being typed never stops the engine.

use podcalc_core::{Analysis, Analyzer, Source};
use podcalc_view::{Change, FixRequest, LoadTopic, PanelKind, Question, TextEdit, WorkloadId};

use crate::{agreement, analysis, examples, fixes, for_seeds, pick, placement, styles};

const SPLINTERS: &[&str] = &[
    "",
    "\n",
    ": ",
    "- ",
    "{",
    "]",
    "\"",
    "&a ",
    "*a",
    "<<: ",
    "---\n",
    "\t",
    "é",
    "\u{a0}",
    "-1",
    "9999999999999999999",
    "e99",
    "null",
    "|\n",
    "{{",
];
const WRITTEN: [&[&str]; 3] = [
    &[
        include_str!("../../../../tests/fixtures/describe-node.txt"),
        include_str!("../../../../tests/fixtures/describe-pod.txt"),
    ],
    &[include_str!("../../../../web/examples/pressure.yaml")],
    &[include_str!("../../../../web/examples/autoscaling.yaml")],
];

#[test]
fn garbled_text_gets_every_view_and_diagnostics_on_its_own_lines() {
    for_seeds(1200, |rng| {
        let documents = match rng.u8(..4) {
            0 => Some(fixes::manifests(rng)),
            1 => Some(placement::Cluster::random(rng).documents()),
            _ => None,
        };
        let mut text = match documents {
            Some(documents) => styles::write(rng, &documents),
            None => pick(rng, &WRITTEN).concat(),
        };
        for _ in 0..rng.u8(1..5) {
            let places: Vec<usize> = text.char_indices().map(|(at, _)| at).collect();
            let from = rng.usize(..places.len());
            let to = (from + rng.usize(..6)).min(places.len() - 1);
            text.replace_range(places[from]..places[to], pick(rng, SPLINTERS));
        }

        let analysis = analysis(&text);
        let lines = text.replace("\r\n", "\n").split(['\n', '\r']).count() as u32;
        for notice in podcalc_view::notices(&analysis, usize::MAX) {
            assert!((1..=lines).contains(&notice.location.line), "{notice:?}\n{text}");
            for (request, _) in notice.fixes {
                check_fix(&analysis, request, &text);
            }
        }
        let all_lines = Vec::from_iter(1..=lines);
        assert!(podcalc_view::editing::notes(&analysis, &all_lines).iter().all(|note| !note.details.is_empty()));
        agreement::check(&analysis, &text);
    });
}

/// A fix that is offered changes something, and only inside the text.
fn check_fix(analysis: &Analysis, request: FixRequest, text: &str) {
    let Some(Change::Edits(edits)) = podcalc_view::fix(analysis, request) else {
        panic!("{request:?} is offered and has no edits:\n{text}")
    };
    let text = text.replace("\r\n", "\n");
    let lines: Vec<Vec<u16>> = text.split(['\n', '\r']).map(|line| line.encode_utf16().collect()).collect();
    let changes_the_text = |edit: &TextEdit| {
        let replaced = &lines[edit.line as usize - 1][edit.column as usize - 1..edit.end_column as usize - 1];
        String::from_utf16(replaced).unwrap() != edit.text
    };
    assert_ne!(edits.iter().filter(|edit| changes_the_text(edit)).count(), 0, "{edits:?}\n{text}");
}

/// postcard has no field names, so one that is skipped garbles all that follows.
#[test]
fn every_answer_reaches_the_page_as_it_was_sent() {
    let options = serde_json::json!({"scenario": {"newNode": {"instance": "m5.large"}}});
    let options = serde_json::from_value(options).unwrap();
    let loads = [LoadTopic::Cpu, LoadTopic::Memory, LoadTopic::Autoscalers, LoadTopic::RightSize].map(PanelKind::Load);
    let baseline = analysis("limits: {cpu: 1}").into();
    for text in examples() {
        let analysis = Analyzer::default().analyze(&[Source::new(&text)], &options);
        for kind in [PanelKind::Quota, PanelKind::Cluster, PanelKind::Rollouts, PanelKind::Capacity, PanelKind::Compare]
            .into_iter()
            .chain(loads)
        {
            let question = Question { workload: Some(WorkloadId::default()), panel: Some(kind), ..Question::default() };
            let answer = podcalc_view::answer(&analysis, &question, Some(&baseline));
            assert_eq!(postcard::from_bytes(&postcard::to_allocvec(&answer).unwrap()), Ok(answer));
        }
    }
}
