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
    /// With the API server's defaults: a limit from `max`, and a request from that limit or else from `min`.
    fn read(field: Field<'_>) -> Self {
        const KEYS: [&str; 6] = ["type", "min", "max", "default", "defaultRequest", "maxLimitRequestRatio"];
        field.check_spelling(&KEYS);
        for entry in field.entries().filter(|entry| !KEYS.contains(&entry.key)) {
            entry.report_unknown(markup!["An item of a LimitRange holds ", Markup::join(KEYS.map(code), ", "), "."]);
        }
        let [min, max, mut default, mut default_request, max_ratio] =
            [1, 2, 3, 4, 5].map(|key| read_list(field.get(KEYS[key])));
        let kind = field.get("type");
        let kind = kind.spanned(kind.name().unwrap_or_default());
        if &*kind.value == "Container" {
            let fill = |list: &mut ResourceList, from: &ResourceList| {
                from.iter().for_each(|(name, amount)| _ = list.get_or_insert(name, || amount.clone()))
            };
            fill(&mut default, &max);
            fill(&mut default_request, &default);
            fill(&mut default_request, &min);
        }
        Self { kind, min, max, default, default_request, max_ratio }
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
        let plain = |scope: Field<'_>| Requirement {
            key: scope.name().unwrap_or_default(),
            operator: Operator::Exists,
            values: Vec::new(),
            span: scope.span(),
        };
        let mut scopes: Vec<_> = spec.get("scopes").items().map(plain).collect();
        let plain_scopes = scopes.len();
        scopes.extend(
            spec.at("scopeSelector.matchExpressions").items().map(|item| Requirement::read_keyed(item, "scopeName")),
        );
        Self {
            meta: Meta::read(object),
            hard: read_list(spec.get("hard")),
            scopes,
            plain_scopes,
            used: object.at("status.used").if_set().map(read_list),
        }
    }
}
