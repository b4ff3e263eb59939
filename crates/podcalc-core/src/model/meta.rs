//! `metadata`.

use podcalc_yaml::Span;

use super::field::Field;
use super::{ByName, Marks, Name};

/// Lists the rules of the review that an object silences.
const IGNORE_ANNOTATION: &str = "podcalc/ignore";
const MIRROR_POD_ANNOTATION: &str = "kubernetes.io/config.mirror";

pub type Labels = ByName<Name>;

impl Labels {
    pub fn value(&self, key: &str) -> Option<&str> {
        self.get(key).map(|value| &**value)
    }
}

/// A value with its place in the input.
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
    /// It has a `name`, and not only a `generateName`, so another object can be the same one.
    pub has_name: bool,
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
    /// For a controller, these are its pod template's.
    pub marks: Marks,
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

    pub fn is_in_namespace_of(&self, other: &Self) -> bool {
        // Most names are shared, which spares a look at the letters.
        std::ptr::eq(self.namespace(), other.namespace()) || self.namespace() == other.namespace()
    }

    /// Whether this object stands in for an earlier one of its name. A live object never replaces a manifest.
    pub fn replaces(&self, earlier: &Self) -> bool {
        !self.live || earlier.live
    }

    pub(super) fn read(object: Field<'_>) -> Self {
        let metadata = object.get("metadata");
        let name = metadata.get("name");
        let labels = metadata.get("labels");
        let annotations = metadata.peek("annotations");
        Self {
            detail: Detail::Manifest,
            name: name.name().unwrap_or_else(|| metadata.get("generateName").name_or_empty()),
            has_name: name.non_empty_text().is_some(),
            namespace: metadata.get("namespace").name().or_else(|| object.context().default_namespace.clone()),
            uid: metadata.get("uid").name(),
            labels: labels.string_map(),
            live: metadata.get("resourceVersion").is_set(),
            mirror: annotations.peek(MIRROR_POD_ANNOTATION).is_set(),
            terminating: metadata.get("deletionTimestamp").is_set(),
            ignored_rules: read_ignored_rules(annotations.peek(IGNORE_ANNOTATION)),
            marks: Marks::read(labels, annotations),
            owner: read_owner(metadata.get("ownerReferences")),
            labels_span: labels.key_span,
            span: if name.is_set() { name.span() } else { object.key_span },
        }
    }
}

fn read_ignored_rules(annotation: Field<'_>) -> Vec<Name> {
    let words = annotation.text().unwrap_or("").split([',', ' ']);
    words.filter(|rule| !rule.is_empty()).map(Name::from).collect()
}

/// Falls back on the first owner, because `kubectl describe` and trimmed manifests do not mark the controller.
fn read_owner(references: Field<'_>) -> Option<(Name, Name)> {
    let owner = get_controller_of(references).or_else(|| references.items().next())?;
    owner.get("kind").name().zip(owner.get("name").name())
}

/// Upstream: `k8s.io/apimachinery/pkg/apis/meta/v1/controller_ref.go`.
#[doc(alias = "GetControllerOf")]
fn get_controller_of(references: Field<'_>) -> Option<Field<'_>> {
    references.items().find(|reference| reference.get("controller").is_true())
}

/// The `kind` and the `name` of an autoscaler's target.
pub(super) fn read_target_reference(reference: Field<'_>) -> (Name, Name) {
    (reference.get("kind").name_or_empty(), reference.get("name").name_or_empty())
}
