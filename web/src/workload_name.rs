//! Names a workload as the element's `workload` attribute does: `name`, or `kind/namespace/name`.

use podcalc_view::{Id, Row, WorkloadId};

pub fn full(row: &Row) -> String {
    format!("{}/{}/{}", row.kind, row.namespace, row.name)
}

/// The first workload of that name. A kind may be in any case, as for kubectl.
pub fn find(rows: &[Row], name: &str) -> Option<WorkloadId> {
    rows.iter().position(|row| row.name == name || full(row).eq_ignore_ascii_case(name)).map(WorkloadId::from_index)
}

/// The shorter name that finds this workload. A duplicate or a nameless fragment may have none.
pub fn shortest(rows: &[Row], workload: WorkloadId) -> Option<String> {
    let row = rows.get(workload.index())?;
    [row.name.clone(), full(row)].into_iter().find(|name| !name.is_empty() && find(rows, name) == Some(workload))
}
