//! The tolerations, affinities and spread constraints that the API server refuses, though each field can be read.
//!
//! Upstream: `pkg/apis/core/validation/validation.go`.

use podcalc_yaml::{Markup, code, markup, quoted};

use super::ApplyRefusal;
use super::field::Field;
use super::qualified_name::{is_label_key, is_label_value};

pub const TOLERATIONS: &str = "tolerations";
pub const AFFINITY: &str = "affinity";
pub const SPREAD: &str = "topologySpreadConstraints";
const REQUIRED: &str = "requiredDuringSchedulingIgnoredDuringExecution";
const PREFERRED: &str = "preferredDuringSchedulingIgnoredDuringExecution";

#[derive(Clone, Debug)]
pub struct InvalidField {
    /// The key of the pod's spec that it is under.
    pub under: &'static str,
    pub refusal: ApplyRefusal,
}

impl InvalidField {
    /// A patch's spread constraints need not be whole, since they are merged by key.
    pub fn holds_in_patch(&self) -> bool {
        self.under != SPREAD
    }
}

pub(super) fn find(spec: Field<'_>) -> Vec<InvalidField> {
    let mut validator = Validator { under: TOLERATIONS, found: Vec::new() };
    for toleration in spec.get(TOLERATIONS).items() {
        validator.validate_toleration(toleration);
    }
    validator.under = AFFINITY;
    if let Some(affinity) = spec.get(AFFINITY).if_set() {
        validator.validate_node_affinity(affinity.get("nodeAffinity"));
        validator.validate_pod_affinity(affinity.get("podAffinity"));
        validator.validate_pod_affinity(affinity.get("podAntiAffinity"));
    }
    validator.under = SPREAD;
    validator.validate_topology_spread_constraints(spec.get(SPREAD));
    validator.found
}

struct Validator {
    under: &'static str,
    found: Vec<InvalidField>,
}

impl Validator {
    fn refuse(&mut self, field: Field<'_>, cause: Markup, hint: impl Into<Markup>) {
        self.add(Some(ApplyRefusal::new(field, cause, hint)));
    }

    fn add(&mut self, refusals: impl IntoIterator<Item = ApplyRefusal>) {
        self.found.extend(refusals.into_iter().map(|refusal| InvalidField { under: self.under, refusal }));
    }

    #[doc(alias = "ValidateTolerations")]
    fn validate_toleration(&mut self, toleration: Field<'_>) {
        let is_exists = toleration.get("operator").text() == Some("Exists");
        let exists = || code("operator: Exists");
        let (value, seconds) = (toleration.get("value"), toleration.get("tolerationSeconds"));
        if is_exists && value.non_empty_text().is_some() {
            let cause = markup!["a toleration has both ", exists(), " and a ", code("value")];
            self.refuse(value, cause, markup!["Remove the value, or write ", code("operator: Equal"), "."]);
        }
        if !is_exists && toleration.get("key").non_empty_text().is_none() {
            let hint = markup!["Add the taint's key, or write ", exists(), " to tolerate every key."];
            self.refuse(toleration, markup!["a toleration has no ", code("key")], hint);
        }
        self.add(validate_syntax(toleration.get("key"), is_label_key));
        self.add(validate_syntax(value, is_label_value).filter(|_| !is_exists));
        if seconds.is_set() && toleration.get("effect").text() != Some("NoExecute") {
            let cause = markup![code("tolerationSeconds"), " needs ", code("effect: NoExecute")];
            self.refuse(seconds, cause, "Remove it, or change the effect.");
        }
    }

    #[doc(alias = "validateNodeAffinity")]
    fn validate_node_affinity(&mut self, affinity: Field<'_>) {
        let required = affinity.get(REQUIRED);
        let terms = required.get("nodeSelectorTerms");
        if required.is_set() && terms.items().next().is_none() {
            let cause = markup!["its required node affinity has no ", code("nodeSelectorTerms")];
            self.refuse(terms, cause, "Add a term, or remove the affinity.");
        }
        for term in terms.items() {
            self.validate_requirements(term);
        }
        for preferred in affinity.get(PREFERRED).items() {
            self.validate_weight(preferred);
            self.validate_requirements(preferred.get("preference"));
        }
    }

    #[doc(alias = "validatePodAffinity", alias = "validatePodAntiAffinity")]
    fn validate_pod_affinity(&mut self, affinity: Field<'_>) {
        for term in affinity.get(REQUIRED).items() {
            self.validate_pod_affinity_term(term);
        }
        for preferred in affinity.get(PREFERRED).items() {
            self.validate_weight(preferred);
            self.validate_pod_affinity_term(preferred.get("podAffinityTerm"));
        }
    }

    #[doc(alias = "validatePodAffinityTerm")]
    fn validate_pod_affinity_term(&mut self, term: Field<'_>) {
        self.validate_topology_key(term, "an affinity term");
        self.add(validate_syntax(term.get("topologyKey"), is_label_key));
        self.validate_requirements(term.get("labelSelector"));
        self.validate_requirements(term.get("namespaceSelector"));
    }

    #[doc(alias = "validateTopologySpreadConstraints")]
    fn validate_topology_spread_constraints(&mut self, constraints: Field<'_>) {
        let mut earlier = std::collections::BTreeSet::new();
        for constraint in constraints.items().filter(|constraint| !constraint.peek("$patch").exists()) {
            let (skew, action) = (constraint.get("maxSkew"), constraint.get("whenUnsatisfiable"));
            self.validate_topology_key(constraint, "a spread constraint");
            self.validate_requirements(constraint.get("labelSelector"));
            if skew.count().unwrap_or(0) == 0 {
                self.refuse(skew, markup!["a spread constraint has no ", code("maxSkew"), " above 0"], "Set it to 1.");
            }
            if action.non_empty_text().is_none() {
                let hint = markup!["Set it to ", code("DoNotSchedule"), " or ", code("ScheduleAnyway"), "."];
                self.refuse(action, markup!["a spread constraint has no ", code(action.key)], hint);
            }
            let keys = constraint.get("matchLabelKeys");
            if keys.items().next().is_some() && !constraint.get("labelSelector").is_set() {
                self.refuse(keys, markup![code(keys.key), " needs a ", code("labelSelector")], "Add one.");
            }
            let domains = constraint.get("minDomains");
            if domains.count().is_some_and(|count| count == 0 || action.text() == Some("ScheduleAnyway")) {
                let cause = markup![code("minDomains"), " must be above 0, and needs ", code("DoNotSchedule")];
                self.refuse(domains, cause, "Change it or remove it.");
            }
            if !earlier.insert((constraint.get("topologyKey").text(), action.text())) {
                let cause =
                    markup!["two spread constraints have the same ", code("topologyKey"), " and ", code(action.key)];
                self.refuse(constraint, cause, "Keep one of them.");
            }
        }
    }

    fn validate_topology_key(&mut self, term: Field<'_>, what: &str) {
        let key = term.get("topologyKey");
        if key.non_empty_text().is_none() {
            let hint = markup!["Name a label of the nodes, such as ", code(super::HOSTNAME_LABEL), "."];
            self.refuse(key, markup![what, " has no ", code("topologyKey")], hint);
        }
    }

    fn validate_weight(&mut self, preferred: Field<'_>) {
        let weight = preferred.get("weight");
        if !(1..=100).contains(&weight.integer().unwrap_or(0)) {
            let cause = markup!["a preferred affinity has no ", code("weight"), " from 1 to 100"];
            self.refuse(weight, cause, "Set one in that range.");
        }
    }

    fn validate_requirements(&mut self, selector: Field<'_>) {
        self.add(invalid_requirements(selector));
    }
}

pub(super) fn invalid_requirements(selector: Field<'_>) -> Vec<ApplyRefusal> {
    selector.get("matchExpressions").items().filter_map(validate_requirement).collect()
}

#[doc(alias = "ValidateNodeSelectorRequirement", alias = "ValidateLabelSelectorRequirement")]
fn validate_requirement(requirement: Field<'_>) -> Option<ApplyRefusal> {
    let (key, values) = (requirement.get("key"), requirement.get("values"));
    if key.non_empty_text().is_none() {
        return Some(ApplyRefusal::new(requirement, markup!["an expression has no ", code("key")], "Name a label."));
    }
    let (operator, takes) = match (requirement.get("operator").non_empty_text(), values.items().count()) {
        (Some(operator @ ("In" | "NotIn")), 0) => (operator, "at least one value"),
        (Some(operator @ ("Exists" | "DoesNotExist")), 1..) => (operator, "no value"),
        (Some(operator @ ("Gt" | "Lt")), 0 | 2..) => (operator, "exactly one value"),
        (Some(_), _) => return validate_syntax(key, is_label_key),
        (None, _) => {
            let hint = markup!["Add one, such as ", code("operator: In"), "."];
            return Some(ApplyRefusal::new(requirement, markup!["an expression has no ", code("operator")], hint));
        }
    };
    let hint = markup!["Change ", code("values"), " or the operator."];
    Some(ApplyRefusal::new(values, markup!["the operator ", code(operator), " takes ", takes], hint))
}

fn validate_syntax(field: Field<'_>, is_valid: fn(&str) -> bool) -> Option<ApplyRefusal> {
    let typed = field.stated_text().filter(|typed| !is_valid(typed))?;
    let hint = "Use at most 63 letters and digits, with dashes, dots or underscores between them. A key may start \
        with a domain and a slash.";
    Some(ApplyRefusal::new(field, markup![quoted(typed), " is not a valid ", code(field.key)], hint))
}
