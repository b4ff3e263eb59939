//! Finds the objects in a manifest: one, those of a list, or the one that a fragment stands for.

use podcalc_yaml::{Diagnostic, List, Markup, code, markup, quoted};

use super::field::Field;
use super::{Bearing, Cause, Gap, LEFT_OUT_KEY, Object, Subject, fragment, kinds, openshift, unrendered, values};

/// `is_item` says that the document was cut from a List. In YAML it then keeps its dash, and is a list of one.
pub fn read_manifest(document: Field<'_>, is_item: bool, objects: &mut Vec<Object>) {
    if !document.is_list() {
        read_object(document, None, objects);
    } else if is_item {
        read_items(document, None, objects);
    } else if document.items().any(looks_like_an_object) {
        let hint = markup!["For kubectl, put them in the ", code("items"), " of a ", code("kind: List"), "."];
        let span = fragment::span_of(document);
        document.report(Diagnostic::recovered(span, "This top-level array was read as a list of objects.").hint(hint));
        read_items(document, None, objects);
    } else {
        keep_unless_error(document, objects, || fragment::read(document));
    }
}

/// An object with an error is left out, because figures from a part of it would be wrong.
pub fn keep_unless_error(object: Field<'_>, objects: &mut Vec<Object>, read: impl FnOnce() -> Vec<Object>) {
    let errors_before = object.context().error_count();
    let found = read();
    if object.context().error_count() == errors_before {
        objects.extend(found);
    }
}

/// The hint for text that holds no object.
pub fn paste_a_manifest() -> Markup {
    markup!["Paste a manifest, or the output of ", code("kubectl get ... -o yaml"), "."]
}

fn looks_like_an_object(item: Field<'_>) -> bool {
    item.peek("kind").is_set() || item.peek("spec").is_set()
}

fn read_items(list: Field<'_>, kind_of_items: Option<&str>, objects: &mut Vec<Object>) {
    for item in list.items() {
        read_object(item, kind_of_items, objects);
    }
}

/// `implied_kind` is what the enclosing list says of its items, such as Pod in a PodList.
fn read_object(object: Field<'_>, implied_kind: Option<&str>, objects: &mut Vec<Object>) {
    if !object.is_map() {
        object.report_wrong_type("a Kubernetes object".into(), paste_a_manifest());
        return;
    }
    if let Some(remark) = object.peek(LEFT_OUT_KEY).text() {
        let message = markup!["The shared link left out part of the YAML here: ", quoted(remark), "."];
        let hint = "The answers do not include that part. Ask the sender for the whole YAML.";
        object.report(Diagnostic::error(object.key_span, message).hint(hint));
        return;
    }
    let stated_kind = object.get("kind").non_empty_text().filter(|_| !values::only_looks_like_an_object(object));
    if let Some(kind_of_items) = stated_kind.unwrap_or("List").strip_suffix("List")
        && object.peek("items").exists()
    {
        let kind_of_items = if kind_of_items.is_empty() { None } else { Some(kind_of_items) };
        if stated_kind.is_none() {
            report_lost_end(object.get("items"));
        }
        read_items(object.get("items"), kind_of_items, objects);
        return;
    }
    if stated_kind.is_some_and(|kind| openshift::is_template(object, kind)) {
        openshift::process(object, &mut |list| read_items(list, None, objects));
        return;
    }
    if unrendered::report(object, stated_kind.or(implied_kind)) {
        return;
    }
    match stated_kind.or(implied_kind).or_else(|| guess_kind(object)) {
        Some(kind) => {
            read_of_kind(object, kind, stated_kind.is_some(), objects);
            objects.extend(super::symptom::read(object, kind));
        }
        None => match super::symptom::read_fragment(object) {
            symptoms if symptoms.is_empty() => keep_unless_error(object, objects, || fragment::read(object)),
            symptoms => objects.extend(symptoms),
        },
    }
}

fn read_of_kind(object: Field<'_>, kind: &str, is_kind_stated: bool, objects: &mut Vec<Object>) {
    let context = object.context();
    let errors_before = context.error_count();
    keep_unless_error(object, objects, || kinds::read(object, kind, is_kind_stated));
    if let errors @ 1.. = context.error_count() - errors_before {
        context.add_left_out_object(errors, Bearing::of_kind(kind), &Subject::of(object, kind));
        if super::cluster::is_cluster_document(object) {
            objects.push(Object::UnreadCluster);
        }
    }
}

/// For a List that could not be taken apart into its items, such as one with aliases.
fn report_lost_end(items: Field<'_>) {
    let span = items.key_span;
    items.report(List::lost_end_at(span));
    items.context().add_gap(Gap {
        span,
        cause: Cause::CutList,
        bearing: Bearing::Anything,
        subject: Subject::default(),
    });
}

/// The kind of a whole object that lacks only its `kind`.
fn guess_kind(object: Field<'_>) -> Option<&'static str> {
    const KINDS_BY_FIELD: [(&str, &str); 6] = [
        ("spec.containers", "Pod"),
        ("spec.jobTemplate", "CronJob"),
        ("spec.template", "Deployment"),
        ("status.capacity", "Node"),
        ("status.allocatable", "Node"),
        ("overhead.podFixed", "RuntimeClass"),
    ];
    let (_, kind) = KINDS_BY_FIELD.into_iter().find(|(path, _)| object.peek_at(path).is_set())?;
    let message = markup!["This has no ", code("kind"), ", and was read as a ", kind, "."];
    let hint = markup!["Add ", code(format!("kind: {kind}")), "."];
    // With an `apiVersion` it is meant for kubectl, and is no excerpt.
    let is_refusal = kind != "Node" && object.peek("apiVersion").is_set();
    object.report(Diagnostic { is_refusal, ..Diagnostic::recovered(object.key_span, message).hint(hint) });
    Some(kind)
}
