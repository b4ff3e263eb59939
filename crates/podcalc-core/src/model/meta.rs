//! `metadata`.

use super::field::Field;
use super::{ByName, Name};
use crate::source::Span;

pub type Labels = ByName<Name>;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Spanned<T> {
    pub value: T,
    pub span: Span,
}

#[derive(Clone, Debug, Default)]
pub struct Meta {
    /// Empty when the object has none.
    pub name: Name,
    pub namespace: Option<Name>,
    pub uid: Option<Name>,
    pub labels: Labels,
    /// It has a `resourceVersion`, so the API server has admitted it already.
    pub live: bool,
    /// It stands for a static pod.
    pub mirror: bool,
    /// The kind and name of its controller.
    pub owner: Option<(Name, Name)>,
    /// The name, or failing that the object's first line.
    pub span: Span,
}

impl Meta {
    pub(super) fn read(object: Field<'_>) -> Self {
        let metadata = object.get("metadata");
        let name = metadata.get("name");
        let owners: Vec<_> = metadata.get("ownerReferences").items().collect();
        let owner = owners.iter().find(|owner| owner.get("controller").boolean() == Some(true)).or(owners.first());
        Self {
            name: name.name().or_else(|| metadata.get("generateName").name()).unwrap_or_default(),
            namespace: metadata.get("namespace").name(),
            uid: metadata.get("uid").name(),
            labels: metadata.get("labels").string_map(),
            live: metadata.get("resourceVersion").is_set(),
            mirror: metadata.peek("annotations").peek("kubernetes.io/config.mirror").is_set(),
            owner: owner.and_then(|owner| owner.get("kind").name().zip(owner.get("name").name())),
            span: if name.is_set() { name.span() } else { object.key_span },
        }
    }
}
