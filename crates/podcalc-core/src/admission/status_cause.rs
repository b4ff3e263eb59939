//! What the API server answers when it refuses an object or warns about it.

use std::fmt;

use podcalc_yaml::{Markup, Span};

use crate::model::{Meta, Name, Spanned};

/// One of the API server's own sentences, with the line that it is about.
#[derive(Clone, Debug)]
pub struct StatusCause {
    pub message: String,
    pub span: Span,
    /// The line of the LimitRange or the ResourceQuota that sets the bound.
    pub policy: Option<Span>,
    /// podcalc's own advice.
    pub hint: Option<Markup>,
    /// The class that the pod names and the input lacks, if that is the cause. The cluster may well have it.
    pub missing_class: Option<(ClassKind, Name)>,
}

impl StatusCause {
    pub(super) fn new(span: Span, message: impl Into<String>) -> Self {
        Self { message: message.into(), span, policy: None, hint: None, missing_class: None }
    }

    pub(super) fn class_not_found(kind: ClassKind, name: &Spanned<Name>, message: String) -> Self {
        Self { missing_class: Some((kind, name.value.clone())), ..Self::new(name.span, message) }
    }

    pub(super) fn with_policy(self, policy: Span) -> Self {
        Self { policy: Some(policy), ..self }
    }

    pub(super) fn with_hint(self, hint: Option<Markup>) -> Self {
        Self { hint, ..self }
    }
}

/// Keeps the first cause with each message, as the API server does when it joins errors.
pub(super) fn remove_repeated_messages(causes: &mut Vec<StatusCause>) {
    let mut seen = std::collections::BTreeSet::new();
    causes.retain(|cause| seen.insert(cause.message.clone()));
}

/// The cluster-wide objects that a pod can name, and that the API server must find.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ClassKind {
    PriorityClass,
    RuntimeClass,
}

impl ClassKind {
    pub fn as_str(self) -> &'static str {
        match self {
            Self::PriorityClass => "PriorityClass",
            Self::RuntimeClass => "RuntimeClass",
        }
    }
}

impl fmt::Display for ClassKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.as_str())
    }
}

podcalc_yaml::display_as_words!(ClassKind);

/// An object other than a pod that the API server would not store.
#[derive(Clone, Debug)]
pub struct RefusedObject {
    pub kind: Name,
    pub meta: Meta,
    pub causes: Vec<StatusCause>,
}

impl RefusedObject {
    /// `None` if there are no causes.
    pub(super) fn if_any(kind: &str, meta: &Meta, causes: Vec<StatusCause>) -> Option<Self> {
        if causes.is_empty() {
            return None;
        }
        Some(Self { kind: kind.into(), meta: meta.clone(), causes })
    }
}
