//! What must hold for any text at all.

use podcalc_core::view::{FixRequest, Id, LoadTopic, PanelKind, Question, WorkloadId};
use podcalc_core::{Analyzer, Options, Source};

/// Every view can be made, and every notice is on a line of the text.
pub fn check(text: &str, options: &Options) {
    let analysis = Analyzer::default().analyze(&[Source::new(text)], options);
    let lines = text.split(['\n', '\r']).count() as u32;
    for notice in analysis.notices(usize::MAX) {
        assert!(notice.location.line <= lines, "{notice:?}");
        assert!(notice.fix.is_none_or(|(number, _)| analysis.fix(FixRequest::Finding(number)).is_some()));
    }
    assert!(WorkloadId::all(analysis.report().workloads.len().min(3)).all(|index| analysis.explain(index, None).is_some()));
    let loads = [LoadTopic::Cpu, LoadTopic::Memory, LoadTopic::Autoscalers, LoadTopic::RightSize].map(PanelKind::Load);
    for kind in [PanelKind::Quota, PanelKind::Cluster, PanelKind::Capacity].into_iter().chain(loads) {
        assert!(analysis.answer(&Question { panel: Some(kind), ..Question::default() }, None).panel.is_some());
    }
}
