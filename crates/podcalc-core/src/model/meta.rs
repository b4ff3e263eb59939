//! `metadata`.

use podcalc_yaml::Span;

use super::field::Field;
use super::{ByName, Name};

pub type Labels = ByName<Name>;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Spanned<T> {
    pub value: T,
    pub span: Span,
}

/// How much of an object is known, least first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Detail {
    /// A row of `kubectl describe node`.
    Totals,
    /// `kubectl describe`.
    Described,
    #[default]
    Manifest,
}

#[derive(Clone, Debug, Default)]
pub struct Meta {
    pub detail: Detail,
    /// Empty when the object has none.
    pub name: Name,
    pub namespace: Option<Name>,
    pub uid: Option<Name>,
    pub labels: Labels,
    /// It has a `resourceVersion`, so the API server has admitted it already.
    pub live: bool,
    /// It stands for a static pod.
    pub mirror: bool,
    /// It has a `deletionTimestamp`.
    pub terminating: bool,
    /// The rules that its `podcalc/ignore` annotation silences.
    pub ignored_rules: Vec<Name>,
    /// The kind and name of its controller.
    pub owner: Option<(Name, Name)>,
    /// `labels`, or the nearest key above where it would be.
    pub labels_span: Span,
    /// The name, or failing that the object's first line.
    pub span: Span,
}

impl Meta {
    pub fn namespace(&self) -> &str {
        self.namespace.as_deref().unwrap_or("default")
    }

    pub(super) fn read(object: Field<'_>) -> Self {
        let metadata = object.get("metadata");
        let name = metadata.get("name");
        let ignored = metadata.peek("annotations").peek("podcalc/ignore").text().unwrap_or("");
        let owners: Vec<_> = metadata.get("ownerReferences").items().collect();
        let owner = owners.iter().find(|owner| owner.get("controller").boolean() == Some(true)).or(owners.first());
        Self {
            name: name.name().or_else(|| metadata.get("generateName").name()).unwrap_or_default(),
            namespace: metadata.get("namespace").name().or_else(|| object.log().default_namespace.clone()),
            detail: Detail::Manifest,
            uid: metadata.get("uid").name(),
            labels: metadata.get("labels").string_map(),
            labels_span: metadata.get("labels").key_span,
            live: metadata.get("resourceVersion").is_set(),
            mirror: metadata.peek("annotations").peek("kubernetes.io/config.mirror").is_set(),
            terminating: metadata.get("deletionTimestamp").is_set(),
            ignored_rules: ignored.split([',', ' ']).filter(|rule| !rule.is_empty()).map(Name::from).collect(),
            owner: owner.and_then(|owner| owner.get("kind").name().zip(owner.get("name").name())),
            span: if name.is_set() { name.span() } else { object.key_span },
        }
    }
}
