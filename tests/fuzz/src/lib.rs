//! What must hold for any text at all.

use podcalc_core::{Analyzer, Options, Source};
use podcalc_view::{FixRequest, Id, LoadTopic, PanelKind, Question, WorkloadId};

/// Every view can be made, and every notice is on a line of the text.
pub fn check(text: &str, options: &Options) {
    let analysis = Analyzer::default().analyze(&[Source::new(text)], options);
    let lines = text.split(['\n', '\r']).count() as u32;
    for notice in podcalc_view::notices(&analysis, usize::MAX) {
        assert!(notice.location.line <= lines, "{notice:?}");
        assert!(
            notice.fix.is_none_or(|(number, _)| podcalc_view::fix(&analysis, FixRequest::Finding(number)).is_some())
        );
    }
    assert!(
        WorkloadId::all(analysis.report().workloads.len().min(3))
            .all(|index| podcalc_view::explain(&analysis, index, None).is_some())
    );
    let loads = [LoadTopic::Cpu, LoadTopic::Memory, LoadTopic::Autoscalers, LoadTopic::RightSize].map(PanelKind::Load);
    for kind in [PanelKind::Quota, PanelKind::Cluster, PanelKind::Capacity].into_iter().chain(loads) {
        assert!(
            podcalc_view::answer(&analysis, &Question { panel: Some(kind), ..Question::default() }, None)
                .panel
                .is_some()
        );
    }
}
