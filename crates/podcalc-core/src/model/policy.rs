//! LimitRange and ResourceQuota.

use podcalc_yaml::{Markup, code, markup};

use super::field::Field;
use super::resources::read_list;
use super::{Meta, Name, Operator, Requirement, ResourceList, Spanned};

#[derive(Clone, Debug)]
pub struct LimitRange {
    pub meta: Meta,
    pub items: Vec<LimitRangeItem>,
}

#[derive(Clone, Debug)]
pub struct LimitRangeItem {
    /// Its `type`, which is empty when there is none.
    pub kind: Spanned<Name>,
    pub min: ResourceList,
    pub max: ResourceList,
    pub default: ResourceList,
    pub default_request: ResourceList,
    pub max_ratio: ResourceList,
}

impl LimitRange {
    pub(super) fn read(object: Field<'_>) -> Self {
        object.get("spec").check_spelling(&["limits"]);
        Self { meta: Meta::read(object), items: object.at("spec.limits").items().map(LimitRangeItem::read).collect() }
    }
}

impl LimitRangeItem {
    fn read(field: Field<'_>) -> Self {
        const KEYS: [&str; 6] = ["type", "min", "max", "default", "defaultRequest", "maxLimitRequestRatio"];
        field.check_spelling(&KEYS);
        for entry in field.entries_other_than(&KEYS) {
            entry.report_unknown(markup![
                "An item of a LimitRange can have only ",
                Markup::join(KEYS.map(code), ", "),
                "."
            ]);
        }
        let kind = field.get("type");
        let mut item = Self {
            kind: kind.spanned(kind.name_or_empty()),
            min: read_list(field.get("min")),
            max: read_list(field.get("max")),
            default: read_list(field.get("default")),
            default_request: read_list(field.get("defaultRequest")),
            max_ratio: read_list(field.get("maxLimitRequestRatio")),
        };
        set_defaults_limit_range_item(&mut item);
        item
    }
}

/// A missing default limit is the maximum. A missing default request is that limit, or else the minimum.
///
/// Upstream: `pkg/apis/core/v1/defaults.go`.
#[doc(alias = "SetDefaults_LimitRangeItem")]
fn set_defaults_limit_range_item(item: &mut LimitRangeItem) {
    if &*item.kind.value != "Container" {
        return;
    }
    copy_missing(&mut item.default, &item.max);
    copy_missing(&mut item.default_request, &item.default);
    copy_missing(&mut item.default_request, &item.min);
}

fn copy_missing(to: &mut ResourceList, from: &ResourceList) {
    for (resource, amount) in from.iter() {
        to.get_or_insert(resource, || amount.clone());
    }
}

#[derive(Clone, Debug)]
pub struct ResourceQuota {
    pub meta: Meta,
    pub hard: ResourceList,
    /// `scopes` and `scopeSelector` together, keyed by the scope's name.
    pub scopes: Vec<Requirement>,
    /// How many of `scopes` come from `spec.scopes`.
    pub plain_scopes: usize,
    /// `status.used`, which already counts what runs on the cluster.
    pub used: Option<ResourceList>,
}

impl ResourceQuota {
    pub(super) fn read(object: Field<'_>) -> Self {
        let spec = object.get("spec");
        spec.check_spelling(&["hard", "scopes", "scopeSelector"]);
        let mut scopes: Vec<_> = spec.get("scopes").items().map(scope_as_requirement).collect();
        let plain_scopes = scopes.len();
        for expression in spec.at("scopeSelector.matchExpressions").items() {
            scopes.push(Requirement::read(expression, "scopeName"));
        }
        Self {
            meta: Meta::read(object),
            hard: read_list(spec.get("hard")),
            scopes,
            plain_scopes,
            used: object.at("status.used").if_set().map(read_list),
        }
    }
}

/// An item of `scopes` means the same as an expression with the operator `Exists`.
fn scope_as_requirement(scope: Field<'_>) -> Requirement {
    Requirement { key: scope.name_or_empty(), operator: Operator::Exists, values: Vec::new(), span: scope.span() }
}
