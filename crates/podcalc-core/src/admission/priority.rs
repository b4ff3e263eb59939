//! The Priority admission plugin.

use super::{ClassKind, Policies, StatusCause};
use crate::model::{Name, PodSpec, Spanned};

pub const SYSTEM_CRITICAL: i32 = 2_000_000_000;
pub const SYSTEM_NODE_CRITICAL: &str = "system-node-critical";
const PREEMPT_LOWER_PRIORITY: &str = "PreemptLowerPriority";

/// Fills in the pod's class and preemption policy, and gives its priority.
pub fn resolve(spec: &mut PodSpec, policies: &Policies, admitted_already: bool) -> (i32, Option<StatusCause>) {
    if admitted_already && let Some(priority) = &spec.priority {
        return (priority.value, None);
    }
    let classes = &policies.priority_classes;
    let (value, policy): (i32, Option<Name>) = match spec.priority_class_name.as_ref().map(|name| (&*name.value, name))
    {
        Some((SYSTEM_NODE_CRITICAL, _)) => (SYSTEM_CRITICAL + 1000, None),
        Some(("system-cluster-critical", _)) => (SYSTEM_CRITICAL, None),
        Some((name, written)) => match classes.get(name) {
            Some(class) => (class.value, class.preemption_policy.clone()),
            None => {
                let cause = StatusCause::new(written.span, format!("no PriorityClass with name {name} was found"));
                let cause =
                    StatusCause { missing_class: Some((ClassKind::PriorityClass, written.value.clone())), ..cause };
                return (
                    spec.priority.as_ref().map_or(0, |priority| priority.value),
                    (!admitted_already).then_some(cause),
                );
            }
        },
        None => match classes
            .values()
            .filter(|class| class.global_default && !admitted_already)
            .min_by_key(|class| class.value)
        {
            Some(class) => {
                spec.priority_class_name = Some(Spanned { value: class.meta.name.clone(), span: class.meta.span });
                (class.value, class.preemption_policy.clone())
            }
            None => (0, None),
        },
    };

    let policy = policy.unwrap_or_else(|| PREEMPT_LOWER_PRIORITY.into());
    let conflict = |span, what: String, computed: &dyn std::fmt::Display| {
        StatusCause::new(
            span,
            format!(
                "{what} must not be provided in pod spec; priority admission controller computed {computed} from the given PriorityClass name"
            ),
        )
    };
    let refusal = match (&spec.priority, &spec.preemption_policy) {
        _ if admitted_already => None,
        (Some(written), _) if written.value != value => {
            Some(conflict(written.span, format!("the integer value of priority ({})", written.value), &value))
        }
        (_, Some(written)) if written.value != policy => {
            Some(conflict(written.span, format!("the string value of PreemptionPolicy ({})", written.value), &policy))
        }
        _ => None,
    };
    spec.preemption_policy.get_or_insert(Spanned { value: policy, span: spec.span });
    (value, refusal)
}
