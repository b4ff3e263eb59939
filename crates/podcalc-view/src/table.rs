//! The table of workloads: which rows it shows, and in what order.

use podcalc_core::Analysis;
use podcalc_core::facts::{Facts, WorkloadStatus};
use podcalc_core::stages::admission::Pod;
use podcalc_core::stages::ids::{Id, WorkloadId};
use podcalc_core::stages::model::WorkloadKind;
use podcalc_core::stages::order::Order;
use podcalc_core::stages::pod::{QosClass, Totals};
use podcalc_core::stages::quantity::{CPU, MEMORY};
use serde::{Deserialize, Serialize};

use crate::long_list::shown_rows;
use crate::row::{RowMaker, status_words};
use crate::summary::gpus;
use crate::{Cell, Row, Tone};

/// How the table is filtered and sorted. A link holds this, and `docs/formats.md` gives the format.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct TableSettings {
    pub filter: String,
    pub sort: Column,
    pub reversed: bool,
    pub all_replicas: bool,
}

impl TableSettings {
    pub fn is_default(&self) -> bool {
        *self == Self::default()
    }

    /// Names and classes start from A, and everything else from the largest or the worst.
    pub fn is_ascending(&self) -> bool {
        matches!(self.sort, Column::Name | Column::Qos) != self.reversed
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Column {
    Name,
    Pods,
    CpuRequest,
    CpuLimit,
    MemoryRequest,
    MemoryLimit,
    Gpus,
    Qos,
    /// It also stands for a column that only a later release has.
    #[default]
    #[serde(other)]
    Status,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Table {
    /// The first of those that pass the filter.
    pub groups: Vec<Group>,
    /// How many pass it.
    pub matching: usize,
    /// Some workload requests a GPU, though perhaps none of `groups`.
    pub has_gpus: bool,
}

/// A top-level controller or a lone pod, with the pods under it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Group {
    pub workload: WorkloadId,
    pub row: Row,
    /// The sick ones first.
    pub members: Vec<(WorkloadId, Row)>,
    /// Only some members match the filter, and the row itself does not.
    pub is_found_by_members: bool,
}

/// A group before any of it is put into words.
pub(crate) struct Family {
    top: WorkloadId,
    members: Vec<WorkloadId>,
}

/// A family that passes the filter.
struct Match {
    top: WorkloadId,
    members: Vec<WorkloadId>,
    is_found_by_members: bool,
    key: SortKey,
    is_sick: bool,
}

/// What a row has in the column that the table is sorted by.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum SortKey {
    /// And then the namespace.
    Name(Vec<u8>, String),
    Count(u64),
    Amount(Cell),
    Qos(QosClass),
    /// After what is broken come the manifests, which would otherwise be lost among the rows of a live cluster.
    Urgency {
        is_sick: bool,
        is_refused: bool,
        is_bad: bool,
        is_manifest: bool,
        tone: Tone,
    },
}

/// The whole table for a reader who cannot sort it: the sick groups and then the rest, each in input order.
pub fn groups(analysis: &Analysis) -> Vec<Group> {
    let maker = RowMaker::new(analysis);
    let mut groups = Vec::new();
    for Family { top, members } in families(analysis.facts()) {
        let members = rows_of(&members, &maker);
        groups.push(Group { workload: top, row: maker.row(top), members, is_found_by_members: false });
    }
    groups.order_by_key(|group| !group.row.is_sick);
    groups
}

/// Only the first groups and `more_groups` after them get their rows, unless the filter has to read them.
pub fn table(analysis: &Analysis, settings: &TableSettings, more_groups: usize) -> Table {
    let (facts, maker) = (analysis.facts(), RowMaker::new(analysis));
    let filter = settings.filter.trim();
    let mut matching = Vec::new();
    let mut has_gpus = false;
    for Family { top, mut members } in families(facts) {
        has_gpus |= gpus(&facts.pods()[top].requests) > 0;
        let is_found_by_members = !filter.is_empty() && !maker.row(top).matches(filter);
        if is_found_by_members {
            members.retain(|member| maker.row(*member).matches(filter));
        }
        if !is_found_by_members || !members.is_empty() {
            let key = SortKey::of(top, settings, facts, &maker);
            matching.push(Match { top, members, is_found_by_members, key, is_sick: maker.is_sick(top) });
        }
    }
    matching.order_by(|a, b| {
        let ascending = a.key.cmp(&b.key);
        let chosen = if settings.is_ascending() { ascending } else { ascending.reverse() };
        chosen.then(b.is_sick.cmp(&a.is_sick))
    });

    let mut table = Table { groups: Vec::new(), matching: matching.len(), has_gpus };
    for Match { top, members, is_found_by_members, .. } in
        matching.into_iter().take(shown_rows(table.matching, more_groups))
    {
        let members = rows_of(&members, &maker);
        table.has_gpus |= members.iter().any(|(_, row)| row.gpus > 0);
        table.groups.push(Group { workload: top, row: maker.row(top), members, is_found_by_members });
    }
    table
}

/// In input order.
pub(crate) fn families(facts: &Facts) -> Vec<Family> {
    let pods = facts.listed_pods();
    let mut members = vec![Vec::new(); pods.len()];
    for (workload, pod) in WorkloadId::enumerate(pods) {
        if pod.count.controller.is_some() && !adds_nothing(pod) {
            members[facts.top_controller(workload)].push(workload);
        }
    }
    let mut families = Vec::new();
    for ((top, pod), members) in WorkloadId::enumerate(pods).zip(members) {
        if pod.count.controller.is_none() && (!members.is_empty() || !adds_nothing(pod)) {
            families.push(Family { top, members });
        }
    }
    families
}

/// An old ReplicaSet, or a controller between another and its pasted pods.
fn adds_nothing(pod: &Pod) -> bool {
    if pod.glance.kind == WorkloadKind::Pod || pod.own_pods() > 0 {
        return false;
    }
    let is_old_replica_set =
        pod.glance.kind == WorkloadKind::ReplicaSet && pod.glance.is_live && pod.count.desired == 0;
    is_old_replica_set || (pod.count.controller.is_some() && pod.count.new_pods() == 0)
}

fn rows_of(members: &[WorkloadId], maker: &RowMaker<'_>) -> Vec<(WorkloadId, Row)> {
    let mut rows: Vec<_> = members.iter().map(|member| (*member, maker.row(*member))).collect();
    rows.order_by_key(|(_, row)| !row.is_sick);
    rows
}

impl SortKey {
    fn of(workload: WorkloadId, settings: &TableSettings, facts: &Facts, maker: &RowMaker<'_>) -> Self {
        let pod = &facts.pods()[workload];
        let copies = if settings.all_replicas { pod.count.desired } else { 1 };
        let amount = |totals: &Totals, resource| Self::Amount(Cell::new(resource, totals, copies));
        match settings.sort {
            Column::Name => Self::Name(with_padded_numbers(&pod.workload.name()), pod.workload.namespace().into()),
            Column::Pods => Self::Count(pod.count.desired),
            Column::Gpus => Self::Count(gpus(&pod.requests).saturating_mul(copies)),
            Column::Qos => Self::Qos(pod.qos),
            Column::CpuRequest => amount(&pod.requests, CPU),
            Column::CpuLimit => amount(&pod.limits, CPU),
            Column::MemoryRequest => amount(&pod.requests, MEMORY),
            Column::MemoryLimit => amount(&pod.limits, MEMORY),
            Column::Status => {
                let status = maker.status(workload);
                let (_, tone) = status_words(status);
                Self::Urgency {
                    is_sick: maker.is_sick(workload),
                    is_refused: matches!(status, WorkloadStatus::Refused),
                    is_bad: tone == Tone::Bad,
                    is_manifest: !pod.glance.is_live,
                    tone,
                }
            }
        }
    }
}

/// So that `web-2` sorts before `web-10`.
fn with_padded_numbers(name: &str) -> Vec<u8> {
    const DIGITS: usize = 20;
    let mut padded = Vec::new();
    for run in name.as_bytes().chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit()) {
        if run[0].is_ascii_digit() {
            padded.resize(padded.len() + DIGITS.saturating_sub(run.len()), b'0');
        }
        padded.extend_from_slice(run);
    }
    padded
}
