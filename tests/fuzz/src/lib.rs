//! What must hold for any text at all.

use std::hint::black_box;

use podcalc_core::{Analysis, Analyzer, Options, Source};
use podcalc_view::{Change, Id, LoadTopic, PanelKind, Question, TableSettings, WorkloadId};

const MOST_EXPLAINED_WORKLOADS: usize = 3;
/// The Capacity view tries every instance type, which takes longer than all the other checks together.
const INPUTS_FOR_EACH_SEARCH: usize = 16;
const PANELS: [PanelKind; 7] = [
    PanelKind::Quota,
    PanelKind::Cluster,
    PanelKind::Rollouts,
    PanelKind::Load(LoadTopic::Cpu),
    PanelKind::Load(LoadTopic::Memory),
    PanelKind::Load(LoadTopic::Autoscalers),
    PanelKind::Load(LoadTopic::RightSize),
];

pub fn check(text: &str, options: &Options) {
    let analysis = Analyzer::default().analyze(&[Source::new(text)], options);
    check_places(&analysis, text, options);
    check_cache(&analysis, text, options);
    check_beside_cluster(text, options);
    make_views(&analysis, text.len().is_multiple_of(INPUTS_FOR_EACH_SEARCH));
}

/// Every notice is on a line of the text, and every fix that a notice offers edits only inside the text.
fn check_places(analysis: &Analysis, text: &str, options: &Options) {
    // A notice about an option has line 0.
    let first_line = usize::from(*options == Options::default());
    let text = text.replace("\r\n", "\n");
    let widths: Vec<usize> = text.split(['\n', '\r']).map(|line| line.encode_utf16().count()).collect();
    for notice in podcalc_view::notices(analysis, usize::MAX) {
        assert!((first_line..=widths.len()).contains(&(notice.location.line as usize)), "{notice:?}");
        for (request, _) in &notice.fixes {
            let Some(Change::Edits(edits)) = podcalc_view::fix(analysis, *request) else {
                panic!("a fix is offered and has no edits: {notice:?}");
            };
            for edit in edits {
                let end_of_line = widths[edit.line as usize - 1] + 1;
                assert!(edit.end_column as usize <= end_of_line, "{edit:?}");
            }
        }
    }
}

/// An analyzer that has seen the first half of the text gives the same report as a new one.
fn check_cache(fresh: &Analysis, text: &str, options: &Options) {
    let first_half = &text[..text.floor_char_boundary(text.len() / 2)];
    let mut analyzer = Analyzer::default();
    analyzer.analyze(&[Source::new(first_half)], options);
    assert_eq!(analyzer.analyze(&[Source::new(text)], options).report(), fresh.report());
}

/// With the first half as the cluster's file, an edit to the second half gives the same report as a new analyzer.
fn check_beside_cluster(text: &str, options: &Options) {
    let (cluster, own) = text.split_at(text.floor_char_boundary(text.len() / 2));
    let mut analyzer = Analyzer::default();
    let kept = Source::new(cluster).with_revision(1);
    analyzer.analyze(&[kept, Source::new(&own.replacen('1', "2", 1))], options);
    let fresh = Analyzer::default().analyze(&[Source::new(cluster), Source::new(own)], options);
    assert_eq!(analyzer.analyze(&[kept, Source::new(own)], options).report(), fresh.report());
}

/// The views only have to be made without a panic.
fn make_views(analysis: &Analysis, with_capacity: bool) {
    black_box(podcalc_view::table(analysis, &TableSettings::default(), usize::MAX));
    let overview = podcalc_view::overview(analysis);
    for workload in WorkloadId::all(overview.workloads).take(MOST_EXPLAINED_WORKLOADS) {
        black_box(podcalc_view::explain(analysis, workload, None));
    }
    for kind in PANELS.into_iter().chain(with_capacity.then_some(PanelKind::Capacity)) {
        black_box(podcalc_view::panel(analysis, &Question { panel: Some(kind), ..Question::default() }, None));
    }
}
