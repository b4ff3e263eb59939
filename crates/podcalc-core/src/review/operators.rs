//! The findings of `unseen-pods` for pods that are counted, but whose size their custom resource does not settle.

use podcalc_yaml::{Severity, markup, quoted};

use super::finding::{FindingDetails, Findings};
use crate::facts::{Facts, gaps_of_operated};
use crate::model::Cause;

pub(super) fn report_unknown_sizes(facts: &Facts, findings: &mut Findings<'_>) {
    for pod in facts.pods() {
        let workload = &pod.workload;
        for gap in gaps_of_operated(pod) {
            let Cause::LeftToOperator(why) = gap.cause else { continue };
            let has_quota = facts.admission.quotas.of(workload.namespace()).next().is_some();
            let severity = if has_quota || facts.has_any_node() { Severity::Warning } else { Severity::Info };
            let message = markup![
                "podcalc cannot tell the full size of ",
                quoted(&facts.inventory.unambiguous_name(workload)),
                ". ",
                why
            ];
            let finding = FindingDetails::new(severity, gap.span, message);
            findings.add_for(&workload.meta, finding.with_hint("Paste the pods that the operator makes."));
        }
    }
}
