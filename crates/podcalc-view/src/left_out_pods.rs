//! The sentences with which a plan's headline opens, about the pods that the plan does not hold.

use podcalc_core::facts::KeptOut;
use podcalc_core::stages::ids::WorkloadId;
use podcalc_core::stages::order::distinct;
use podcalc_core::stages::scheduler::capacity::Plan;
use podcalc_yaml::{Markup, count, listed, markup, quoted};

use crate::Context;

/// Such as "3 pods of `web` and `db`".
pub(crate) fn pods_of(context: Context<'_>, workloads: &[(WorkloadId, u64)]) -> Markup {
    let pods = workloads.iter().fold(0, |sum: u64, (_, pods)| sum.saturating_add(*pods));
    let owners = distinct(workloads.iter().map(|(workload, _)| context.top_controller(*workload)));
    let names =
        owners.into_iter().map(|owner| quoted(&context.inventory.unambiguous_name(&context.pods()[owner].workload)));
    markup![count(pods, "pod"), " of ", listed(names)]
}

pub(crate) fn kept_out(context: Context<'_>, reason: KeptOut) -> Option<Markup> {
    let workloads = context.kept_out(reason);
    workloads.first()?;
    let pods = pods_of(context, &workloads);
    Some(match reason {
        KeptOut::ByQuota => markup!["A quota keeps out ", pods, "."],
        KeptOut::ByLimitRange => markup!["A LimitRange refuses the volume claims of ", pods, "."],
        KeptOut::Refused => markup!["The API server refuses ", pods, "."],
        KeptOut::OnOtherNodes => markup![
            "The plan leaves out ",
            pods,
            ", on nodes that are not in your YAML. Paste those nodes too, or only the controllers."
        ],
    })
}

/// For the plan with one type of node. It is empty if that plan holds every pod.
pub(crate) fn left_out_of(context: Context<'_>, plan: &Plan) -> Markup {
    let mut sentences = Vec::new();
    if let Some((first, reason)) = plan.misfits.first() {
        let misfits = Vec::from_iter(plan.misfits.iter().map(|(id, _)| (*id, context.pods()[*id].own_pods())));
        let whose = (misfits.len() > 1)
            .then(|| markup![" for ", quoted(&context.inventory.unambiguous_name(&context.pods()[*first].workload))]);
        let pods = pods_of(context, &misfits);
        sentences.push(markup![
            "This type of node does not take ",
            pods,
            ". The reason",
            whose,
            " is ",
            quoted(reason),
            "."
        ]);
    }
    sentences.extend(KeptOut::BY_API_SERVER.into_iter().filter_map(|reason| kept_out(context, reason)));
    Markup::join(sentences, " ")
}
