//! Text in the middle of being typed never stops the engine.

use podcalc_core::{Analyzer, Source};
use podcalc_view::{FixRequest, LoadTopic, PanelKind, Question, WorkloadId};

use crate::{agreement, analysis, fixes, for_seeds, pick, placement, styles};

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
            assert!(
                notice
                    .fix
                    .is_none_or(|(number, _)| podcalc_view::fix(&analysis, FixRequest::Finding(number)).is_some())
            );
        }
        agreement::check(&analysis, &text);
    });
}

/// postcard has no field names, so one that is skipped garbles all that follows.
#[test]
fn every_answer_reaches_the_page_as_it_was_sent() {
    let options = serde_json::json!({"scenario": {"newNode": {"instance": "m5.large"}}});
    let options = serde_json::from_value(options).unwrap();
    let loads = [LoadTopic::Cpu, LoadTopic::Memory, LoadTopic::Autoscalers, LoadTopic::RightSize].map(PanelKind::Load);
    let baseline = analysis("limits: {cpu: 1}");
    for example in std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../../web/examples")).unwrap() {
        let text = std::fs::read_to_string(example.unwrap().path()).unwrap();
        let analysis = Analyzer::default().analyze(&[Source::new(&text)], &options);
        for kind in
            [PanelKind::Quota, PanelKind::Cluster, PanelKind::Capacity, PanelKind::Compare].into_iter().chain(loads)
        {
            let question = Question { workload: Some(WorkloadId::default()), panel: Some(kind), ..Question::default() };
            let answer = podcalc_view::answer(&analysis, &question, Some(&baseline));
            assert_eq!(postcard::from_bytes(&postcard::to_allocvec(&answer).unwrap()), Ok(answer));
        }
    }
}
