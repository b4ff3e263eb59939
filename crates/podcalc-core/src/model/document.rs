//! One document's text to its objects and its diagnostics.

use std::cmp::Reverse;
use std::sync::Arc;

use podcalc_yaml::{AliasAllowance, AliasCost, Diagnostic, DocumentId, Provenance, Severity};

use super::context::Context;
use super::field::Field;
use super::{Gap, Name, Object, described, object};
use crate::order::Order;

/// Everything besides its text that reading a document can depend on.
#[derive(Clone, Debug)]
pub struct Surroundings {
    /// The document was cut from a List.
    pub is_item: bool,
    pub default_namespace: Option<Name>,
    pub aliases: AliasAllowance,
}

#[derive(Debug)]
pub struct Document {
    pub id: DocumentId,
    pub text: Arc<str>,
    /// It is worked out when it is first needed, and then serves for each later edit.
    pub text_hash: Option<u64>,
    /// A change at one place in its text changes nothing else.
    pub is_editable: bool,
    pub alias_cost: AliasCost,
    pub objects: Vec<Object>,
    pub diagnostics: Vec<Diagnostic>,
    pub gaps: Vec<Gap>,
    surroundings: Surroundings,
}

impl Document {
    pub fn read(id: DocumentId, text: Arc<str>, surroundings: Surroundings) -> Self {
        let mut context = Context::new(surroundings.default_namespace.clone());
        context.text = text.clone();
        let mut objects = Vec::new();
        let (mut diagnostics, alias_cost) =
            podcalc_yaml::parse_objects(surroundings.aliases, id, &text, &mut |tree, provenance| {
                read_tree(Field::root(tree, &context), provenance, surroundings.is_item, &mut objects);
            });
        // Such as no-break spaces in the indentation, which kubectl cannot parse.
        for diagnostic in &mut diagnostics {
            diagnostic.is_refusal = diagnostic.recovered && context.has_applied_object();
        }
        let gaps = context.take_gaps();
        diagnostics.extend(context.into_diagnostics());
        sort_and_deduplicate(&mut diagnostics);
        let is_editable = podcalc_yaml::is_editable(&text);
        objects.shrink_to_fit();
        Self { id, text, text_hash: None, is_editable, alias_cost, objects, diagnostics, gaps, surroundings }
    }

    /// Whether reading the same text again in these surroundings would give the same result.
    pub fn is_same_in(&self, surroundings: &Surroundings) -> bool {
        let Surroundings { is_item, default_namespace, aliases } = surroundings;
        self.surroundings.is_item == *is_item
            && self.surroundings.default_namespace == *default_namespace
            && self.alias_cost.is_same_with(*aliases)
    }
}

fn read_tree(root: Field<'_>, provenance: Provenance<'_>, is_item: bool, objects: &mut Vec<Object>) {
    match provenance {
        Provenance::Manifest => object::read_manifest(root, is_item, objects),
        Provenance::Described(what) => object::keep_unless_error(root, objects, || described::read(root, what)),
    }
}

/// A field that is read twice reports twice, and one mistake can break several rules. An error hides the rest at its
/// place, but takes the hint and the fix of a stray field, which say where that belongs.
fn sort_and_deduplicate(diagnostics: &mut Vec<Diagnostic>) {
    diagnostics.order_by_key(|diagnostic| (diagnostic.span, Reverse(diagnostic.severity), !diagnostic.is_gap));
    diagnostics.dedup_by(|next, kept| {
        if next.span != kept.span {
            return false;
        }
        if kept.severity == Severity::Error && next.is_gap && next.recovered {
            kept.hint = next.hint.take();
            kept.correction = next.correction.take();
        }
        next.message == kept.message || kept.severity == Severity::Error || (kept.is_gap && next.recovered)
    });
}
