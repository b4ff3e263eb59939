//! RuntimeClass and PriorityClass.

use podcalc_yaml::{code, markup};

use super::field::Field;
use super::placement::read_node_selector;
use super::resources::read_list;
use super::{ByName, Meta, Name, ResourceList, Spanned, Toleration};

#[derive(Clone, Debug)]
pub struct RuntimeClass {
    pub meta: Meta,
    pub handler: Option<Spanned<Name>>,
    pub overhead: Option<ResourceList>,
    pub node_selector: ByName<Spanned<Name>>,
    pub tolerations: Vec<Toleration>,
}

impl RuntimeClass {
    pub(super) fn read(object: Field<'_>) -> Self {
        let overhead = object.get("overhead");
        let scheduling = object.get("scheduling");
        for entry in overhead.entries_other_than(&["podFixed"]) {
            entry.report_unknown(markup!["Did you mean to put the amounts under ", code("podFixed:"), "?"]);
        }
        if let Some(spec) = object.get("spec").if_set() {
            let hint = markup!["A RuntimeClass has ", code("handler"), " and ", code("overhead"), " at the top level."];
            spec.report_unknown(hint);
        }
        Self {
            meta: Meta::read(object),
            handler: object.get("handler").spanned_name(),
            overhead: overhead.if_set().map(|overhead| read_list(overhead.get("podFixed"))),
            node_selector: read_node_selector(scheduling.get("nodeSelector")),
            tolerations: Toleration::read_all(scheduling.get("tolerations")),
        }
    }
}

#[derive(Clone, Debug)]
pub struct PriorityClass {
    pub meta: Meta,
    pub value: i32,
    pub global_default: bool,
    pub preemption_policy: Option<Name>,
}

impl PriorityClass {
    pub(super) fn read(object: Field<'_>) -> Self {
        Self {
            meta: Meta::read(object),
            value: object.get("value").integer().unwrap_or(0),
            global_default: object.get("globalDefault").is_true(),
            preemption_policy: object.get("preemptionPolicy").name(),
        }
    }
}
