//! Names a workload as the element's `workload` attribute does: `name`, or `kind/namespace/name`.

use podcalc_view::{Id, Overview, Row, WorkloadId};

use crate::link::OpenView;

/// How a link or an element says which workload to open. Only the first answer can tell which one that is.
pub enum Wanted {
    /// The index tells apart workloads that have no name.
    Named { name: String, index: Option<WorkloadId> },
    /// Among all pods and templates in the text, of which some may be one object.
    AtPosition(usize),
}

impl Wanted {
    pub fn new(attribute: Option<&str>, open: &OpenView) -> Option<Self> {
        match attribute.or(open.workload_name.as_deref()) {
            Some(name) => Some(Self::Named { name: name.into(), index: open.workload }),
            None => Some(Self::AtPosition(open.workload?.index())),
        }
    }

    /// The error is for the visitor.
    pub fn find(&self, overview: &Overview) -> Result<Option<WorkloadId>, String> {
        let (name, index) = match self {
            Self::AtPosition(position) => return Ok(overview.workload_at_position(*position)),
            Self::Named { name, index } => (name, *index),
        };
        if index.and_then(|index| overview.rows.get(index.index())).is_some_and(|row| full(row) == *name) {
            return Ok(index);
        }
        find(&overview.rows, name).map(Some).ok_or_else(|| format!("The text has no workload named {name}."))
    }
}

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
