//! What the API server itself would say.

use podcalc_yaml::{Diagnostic, Severity, code, count, markup, quoted};

use super::{Check, Found, Rule};
use crate::admission::{Pod, Refused, StatusCause};
use crate::facts::Facts;
use crate::model::Meta;
use crate::quantity;

pub const REFUSED: Rule = Rule::new("refused", Check::Admission(refused), || {
    markup!["The pod is never created. For a controller, the error shows only in its events."]
})
.verbatim();
pub const SERVER_WARNING: Rule = Rule::new("server-warning", Check::Admission(server_warning), || {
    markup!["kubectl prints this warning on every apply."]
})
.verbatim();
pub const MISSING_CLASS: Rule = Rule::new("missing-class", Check::Admission(missing_class), || {
    markup!["The pod is refused unless the class exists in the cluster."]
});
pub const QUOTA_EXCEEDED: Rule = Rule::new("quota-exceeded", Check::Admission(quota_exceeded), || {
    markup!["The apply succeeds, and the workload quietly runs short of replicas."]
});
pub const INVALID_POLICY: Rule = Rule::new("invalid-policy", Check::Input(invalid_policy), || {
    markup!["A policy that cannot be created protects nothing."]
})
.verbatim();
pub const REFUSED_OBJECT: Rule =
    Rule::new("refused-object", Check::Input(refused_object), || markup!["The apply fails at this object."]).verbatim();
pub const IDLE_QUOTA_KEY: Rule = Rule::new("idle-quota-key", Check::Input(idle_quota_key), || {
    markup!["The API server accepts the key and never charges anything to it."]
});

fn said(severity: Severity, cause: &StatusCause) -> Found {
    Found(Diagnostic { hint: cause.hint.clone(), ..Diagnostic::new(severity, cause.span, &cause.message) }, None)
}

/// A limit that was copied to the request draws each complaint twice.
fn once_a_line(severity: Severity, causes: &[StatusCause]) -> Vec<Found> {
    let is_new = |(index, cause): &(usize, &StatusCause)| {
        cause.missing_class.is_none() && causes[..*index].iter().all(|earlier| earlier.span != cause.span)
    };
    causes.iter().enumerate().filter(is_new).map(|(_, cause)| said(severity, cause)).collect()
}

fn refused(pod: &Pod, _: &Facts) -> Vec<Found> {
    once_a_line(Severity::Error, &pod.errors)
}

fn server_warning(pod: &Pod, _: &Facts) -> Vec<Found> {
    once_a_line(Severity::Warning, &pod.warnings)
}

fn missing_class(pod: &Pod, _: &Facts) -> Vec<Found> {
    let found = |cause: &StatusCause| {
        let (kind, name) = cause.missing_class.as_ref()?;
        Some(Found(Diagnostic::info(cause.span, markup!["The ", kind, " ", quoted(name), " was not pasted."]), None))
    };
    pod.errors.iter().filter_map(found).collect()
}

fn quota_exceeded(pod: &Pod, _: &Facts) -> Vec<Found> {
    let found = |cause: &StatusCause| {
        let message = markup![
            "The quota admits ",
            pod.admitted_replicas(),
            " of the ",
            count(pod.count.desired, "pod"),
            " of ",
            quoted(&pod.workload.name()),
            "."
        ];
        Found(
            Diagnostic::error(cause.span, message).hint(markup!["The next one gets ", code(&cause.message), "."]),
            None,
        )
    };
    pod.out_of_quota.iter().map(found).collect()
}

fn of_objects<'a>(objects: &'a [Refused], consequence: &str) -> Vec<(&'a Meta, Found)> {
    let of_object = |object: &'a Refused| {
        let hint = format!("The API server would refuse this {}{consequence}.", object.kind);
        once_a_line(Severity::Error, &object.causes)
            .into_iter()
            .map(move |Found(problem, _)| (&object.meta, Found(problem.hint(&hint), None)))
    };
    objects.iter().flat_map(of_object).collect()
}

fn invalid_policy(facts: &Facts) -> Vec<(&Meta, Found)> {
    of_objects(&facts.admission.policies.invalid, ", so podcalc does not apply it")
}

fn refused_object(facts: &Facts) -> Vec<(&Meta, Found)> {
    of_objects(&facts.admission.refused, "")
}

fn idle_quota_key(facts: &Facts) -> Vec<(&Meta, Found)> {
    let is_idle = |key: &str| {
        !quantity::is_native(key)
            && !key.contains(".k8s.io/")
            && !key.starts_with("requests.")
            && !key.starts_with("count/")
    };
    let keys = facts
        .admission
        .policies
        .quotas
        .iter()
        .flat_map(|quota| quota.hard.iter().map(move |(key, hard)| (quota, key, hard)));
    let found =
        keys.filter(|(_, key, _)| is_idle(key)).map(|(quota, key, hard)| {
            let meant = format!("requests.{}", key.trim_start_matches("limits."));
            (
                &quota.meta,
                Found(
                    Diagnostic::warning(hard.span, markup!["A quota on ", quoted(key), " does nothing."])
                        .hint(markup!["Did you mean ", quoted(&meant), "?"]),
                    None,
                ),
            )
        });
    found.collect()
}
