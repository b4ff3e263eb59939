//! The part of `ValidatePodSpec` that bears on resources, in the API server's words.

use std::collections::BTreeSet;

use podcalc_yaml::{Markup, Span, closest, code, markup, quoted};

use super::{StatusCause, names};
use crate::model::{Amount, Container, PodSpec, Requirements, Role, Side};
use crate::pod::{self, PodResourcesOptions};
use crate::quantity::{self, EPHEMERAL_STORAGE, MEMORY};
use crate::release::Features;

pub(super) struct Validator<'a> {
    pub features: &'a Features,
    pub causes: Vec<StatusCause>,
}

/// `path` is the way from the object to the pod spec.
pub fn errors(spec: &PodSpec, path: &str, features: &Features) -> Vec<StatusCause> {
    let mut validator = Validator { features, causes: Vec::new() };
    if spec.apps().next().is_none() {
        validator.refuse(spec.span, format!("{path}.containers: Required value"));
    }
    let mut seen = BTreeSet::new();
    for container in spec.apps().chain(spec.containers.iter().filter(|container| container.role != Role::App)) {
        let path = format!("{path}.{}", container.path());
        validator.requirements(&container.resources, &format!("{path}.resources"), false);
        validator.restart_policy(container, &path);
        if !seen.insert(&container.name) {
            validator.refuse(container.span, format!("{path}.name: Duplicate value: {:?}", container.name));
        }
    }
    if let Some(block) = &spec.resources {
        validator.pod_level(spec, block, &format!("{path}.resources"));
    }
    if !spec.overhead.is_empty() {
        let block = Requirements { limits: spec.overhead.clone(), span: spec.span, ..Requirements::default() };
        validator.requirements(&block, &format!("{path}.overhead"), false);
    }
    let mut said = BTreeSet::new();
    validator.causes.retain(|cause| said.insert(cause.message.clone()));
    validator.causes
}

pub fn warnings(spec: &PodSpec, path: &str) -> Vec<StatusCause> {
    let mut causes = Vec::new();
    let mut check = |list: &crate::model::ResourceList, place: &dyn Fn() -> String| {
        for resource in [MEMORY, EPHEMERAL_STORAGE] {
            if let Some(amount) = list.get(resource).filter(|amount| !amount.quantity.is_whole()) {
                let message = format!(
                    "{path}.{}[{resource}]: fractional byte value {:?} is invalid, must be an integer",
                    place(),
                    amount.stored()
                );
                let size = quantity::exact(resource, amount.quantity);
                let hint = markup![
                    quoted(&amount.typed()),
                    " is ",
                    size,
                    ", which is rounded up. Write whole ",
                    code("Mi"),
                    " to avoid that."
                ];
                causes.push(StatusCause { hint: Some(hint), ..StatusCause::new(amount.span, message) });
            }
        }
    };
    check(&spec.overhead, &|| "overhead".into());
    for container in &spec.containers {
        for side in [Side::Limits, Side::Requests] {
            check(container.resources.side(side), &|| format!("{}.resources.{}", container.path(), side.key()));
        }
    }
    causes
}

impl Validator<'_> {
    pub fn refuse(&mut self, span: Span, message: String) {
        self.causes.push(StatusCause::new(span, message));
    }

    pub fn invalid(&mut self, field: &str, amount: &Amount, detail: &str) {
        self.refuse(amount.span, format!("{field}: Invalid value: {:?}: {detail}", amount.stored()));
    }

    pub fn requirements(&mut self, block: &Requirements, path: &str, is_pod_level: bool) {
        for side in [Side::Limits, Side::Requests] {
            for (resource, amount) in block.side(side).iter() {
                let field = format!("{path}.{}[{resource}]", side.key());
                self.name(&field, resource, amount.span, is_pod_level);
                self.value(&field, resource, amount);
            }
        }
        for (resource, request) in block.requests.iter() {
            let must_equal = !quantity::is_overcommit_allowed(resource);
            let (relation, limit) = match block.limits.get(resource) {
                Some(limit) if must_equal && limit.quantity != request.quantity => ("equal to", limit),
                Some(limit) if request.quantity > limit.quantity => ("less than or equal to", limit),
                None if must_equal => {
                    self.refuse(
                        request.span,
                        format!("{path}.limits: Required value: Limit must be set for non overcommitable resources"),
                    );
                    continue;
                }
                _ => continue,
            };
            self.invalid(
                &format!("{path}.requests"),
                request,
                &format!("must be {relation} {resource} limit of {}", limit.stored()),
            );
            if let Some(cause) = self.causes.last_mut().filter(|_| quantity::is_in_bytes(resource)) {
                let [request, limit] = [request, limit]
                    .map(|it| markup![quoted(&it.typed()), " is ", quantity::exact(resource, it.quantity)]);
                cause.hint = Some(markup![request, ", and ", limit, "."]);
            }
        }
        let mut named = block.requests.names().chain(block.limits.names());
        if named.clone().any(|name| quantity::is_hugepages(name)) && !named.any(|name| quantity::is_cpu_or_memory(name))
        {
            self.refuse(block.span, format!("{path}: Forbidden: HugePages require cpu or memory"));
        }
    }

    fn name(&mut self, field: &str, resource: &str, span: Span, is_pod_level: bool) {
        let check = if is_pod_level { names::resource_name } else { names::container_resource_name };
        let details = check(resource, self.features);
        if details.is_empty() && is_pod_level && !quantity::is_supported_at_pod_level(resource) {
            self.refuse(
                span,
                format!(
                    "{field}: Unsupported value: {resource:?}: supported values: \"cpu\", \"hugepages-\", \"memory\""
                ),
            );
        }
        self.invalid_name(field, resource, span, details);
    }

    pub fn invalid_name(&mut self, field: &str, resource: &str, span: Span, details: Vec<String>) {
        for detail in details {
            let shown = if self.features.errors_quote_names { format!("{resource:?}") } else { resource.into() };
            let cause = StatusCause::new(span, format!("{field}: Invalid value: {shown}: {detail}"));
            self.causes.push(StatusCause { hint: meant_resource(resource), ..cause });
        }
    }

    pub fn value(&mut self, field: &str, resource: &str, amount: &Amount) {
        if amount.quantity.milli() < 0 {
            self.invalid(field, amount, "must be greater than or equal to 0");
        }
        if !amount.quantity.is_whole() && names::is_integer(resource, self.features) {
            self.invalid(field, amount, "must be an integer");
        }
        let is_whole_pages =
            || quantity::hugepage_size(resource).is_some_and(|page| amount.quantity.value() % page.value() == 0);
        if quantity::is_hugepages(resource) && !is_whole_pages() {
            self.invalid(field, amount, &format!("{} is not positive integer multiple of {resource}", amount.stored()));
        }
    }

    fn restart_policy(&mut self, container: &Container, path: &str) {
        let Some(policy) = container.restart_policy.as_ref().filter(|_| self.features.container_restart_rules) else {
            return;
        };
        if !["Always", "Never", "OnFailure"].contains(&&*policy.value) {
            let supported = "supported values: \"Always\", \"Never\", \"OnFailure\"";
            self.refuse(
                policy.span,
                format!("{path}.restartPolicy: Unsupported value: {:?}: {supported}", policy.value),
            );
        }
    }

    fn pod_level(&mut self, spec: &PodSpec, block: &Requirements, path: &str) {
        if spec.windows.is_some() {
            return self.refuse(block.span, format!("{path}: Forbidden: may not be set for a windows pod"));
        }
        self.requirements(block, path, true);
        for side in Side::BOTH {
            for (resource, total) in pod::totals(spec, side, PodResourcesOptions::CONTAINERS).iter() {
                let must_cover = side == Side::Requests || quantity::is_hugepages(resource);
                if let Some(own) = block.side(side).get(resource).filter(|own| must_cover && *total > own.quantity) {
                    let detail =
                        format!("must be greater than or equal to aggregate container {} of {total}", side.key());
                    self.invalid(&format!("{path}.{}[{resource}]", side.key()), own, &detail);
                }
            }
        }
        for container in spec.apps() {
            for (resource, limit) in container.resources.limits.iter() {
                if let Some(own) = block.limits.get(resource).filter(|own| limit.quantity > own.quantity) {
                    let field = format!("{path}.containers[{}][{resource}].limits", container.index);
                    self.invalid(
                        &field,
                        limit,
                        &format!("must be less than or equal to pod limits of {}", own.stored()),
                    );
                }
            }
        }
    }
}

fn meant_resource(typed: &str) -> Option<Markup> {
    if typed.contains(':') {
        return Some("Put a space after the colon.".into());
    }
    let meant = match typed.to_lowercase().as_str() {
        "gpu" | "gpus" => "nvidia.com/gpu",
        "mem" | "ram" => MEMORY,
        "cpus" | "cores" => quantity::CPU,
        "storage" | "disk" => EPHEMERAL_STORAGE,
        other => closest(other, &names::CONTAINER_RESOURCES)?,
    };
    Some(markup!["Did you mean ", quoted(meant), "?"])
}
