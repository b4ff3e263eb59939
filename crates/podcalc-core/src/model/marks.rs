//! The labels and annotations that a webhook or a managed platform acts on, each with its line.

use std::sync::Arc;

use super::field::Field;
use super::{ByName, INJECTORS, Name, Spanned, UNMODELLED_INJECTORS};

pub type Mark = Spanned<Name>;

impl Marks {
    pub const ISTIO_INJECTION: &str = "istio-injection";
    pub const ISTIO_REVISION: &str = "istio.io/rev";
    pub const ISTIO_DATAPLANE: &str = "istio.io/dataplane-mode";
    pub const ISTIO_NATIVE: &str = "sidecar.istio.io/nativeSidecar";
    pub const ISTIO_INTERCEPTION: &str = "sidecar.istio.io/interceptionMode";
    pub const ISTIO_STATUS: &str = "sidecar.istio.io/status";
    pub const ISTIO_TEMPLATES: &str = "inject.istio.io/templates";
    /// Its mark is only the value of `holdApplicationUntilProxyStarts`.
    pub const ISTIO_PROXY_CONFIG: &str = "proxy.istio.io/config";
    pub const LINKERD_WEBHOOKS: &str = "config.linkerd.io/admission-webhooks";
    pub const LINKERD_NATIVE: [&str; 3] = [
        "config.linkerd.io/proxy-enable-native-sidecar",
        "config.beta.linkerd.io/proxy-enable-native-sidecar",
        "config.alpha.linkerd.io/proxy-enable-native-sidecar",
    ];
    pub const VAULT_STATUS: &str = "vault.hashicorp.com/agent-inject-status";
    pub const VAULT_INIT_FIRST: &str = "vault.hashicorp.com/agent-init-first";
    pub const VAULT_PRE_POPULATE: &str = "vault.hashicorp.com/agent-pre-populate";
    pub const VAULT_PRE_POPULATE_ONLY: &str = "vault.hashicorp.com/agent-pre-populate-only";
    pub const DAPR_NATIVE: &str = "dapr.io/enable-native-sidecar";
    pub const AUTOPILOT_PRIMARY: &str = "autopilot.gke.io/primary-container";
    pub const SAFE_TO_EVICT: &str = "cluster-autoscaler.kubernetes.io/safe-to-evict";
    pub const FARGATE_PROFILE: &str = "eks.amazonaws.com/fargate-profile";
    pub const FARGATE_CAPACITY: &str = "CapacityProvisioned";
    pub const EKS_COMPUTE_TYPE: &str = "eks.amazonaws.com/compute-type";
    /// On a Namespace, for the admission plugin PodNodeSelector and for OpenShift's like of it.
    pub const NODE_SELECTORS: [&str; 2] = ["scheduler.alpha.kubernetes.io/node-selector", "openshift.io/node-selector"];
}

/// The keys besides those of [`INJECTORS`]. No other annotation is read, since one may hold a secret.
const KEYS: &[&str] = &[
    Marks::ISTIO_INJECTION,
    Marks::ISTIO_REVISION,
    Marks::ISTIO_DATAPLANE,
    Marks::ISTIO_NATIVE,
    Marks::ISTIO_INTERCEPTION,
    Marks::ISTIO_STATUS,
    Marks::ISTIO_TEMPLATES,
    Marks::LINKERD_WEBHOOKS,
    Marks::LINKERD_NATIVE[0],
    Marks::LINKERD_NATIVE[1],
    Marks::LINKERD_NATIVE[2],
    Marks::VAULT_STATUS,
    Marks::VAULT_INIT_FIRST,
    Marks::VAULT_PRE_POPULATE,
    Marks::VAULT_PRE_POPULATE_ONLY,
    Marks::DAPR_NATIVE,
    Marks::AUTOPILOT_PRIMARY,
    Marks::SAFE_TO_EVICT,
    Marks::FARGATE_PROFILE,
    Marks::FARGATE_CAPACITY,
    Marks::EKS_COMPUTE_TYPE,
    Marks::NODE_SELECTORS[0],
    Marks::NODE_SELECTORS[1],
];

/// Most objects have none, and then this is one null pointer.
#[derive(Clone, Debug, Default)]
pub struct Marks(Option<Arc<Lists>>);

#[derive(Clone, Debug, Default)]
struct Lists {
    labels: ByName<Mark>,
    annotations: ByName<Mark>,
}

impl Marks {
    pub fn is_empty(&self) -> bool {
        self.0.is_none()
    }

    pub fn label(&self, key: &str) -> Option<&Mark> {
        self.0.as_ref()?.labels.get(key)
    }

    pub fn annotation(&self, key: &str) -> Option<&Mark> {
        self.0.as_ref()?.annotations.get(key)
    }

    pub fn label_or_annotation(&self, key: &str) -> Option<&Mark> {
        self.label(key).or(self.annotation(key))
    }

    pub fn annotation_text(&self, key: &str) -> Option<&str> {
        self.annotation(key).map(|mark| &*mark.value)
    }

    /// Adds a label as a webhook would, unless the object has it.
    pub fn add_label(&mut self, key: &str, mark: &Mark) {
        Arc::make_mut(self.0.get_or_insert_default()).labels.get_or_insert(&key.into(), || mark.clone());
    }

    /// Keeps its own, and adds those of `base` that it lacks.
    pub fn fill_from(&mut self, base: &Self) {
        let Some(base) = &base.0 else { return };
        let own = Arc::make_mut(self.0.get_or_insert_default());
        for (list, base) in [(&mut own.labels, &base.labels), (&mut own.annotations, &base.annotations)] {
            for (key, mark) in base.iter() {
                list.get_or_insert(key, || mark.clone());
            }
        }
    }

    pub(super) fn read(labels: Field<'_>, annotations: Field<'_>) -> Self {
        let mut lists = Lists { labels: read_known(labels), annotations: read_known(annotations) };
        if let Some(hold) = read_hold_application(annotations.peek(Self::ISTIO_PROXY_CONFIG)) {
            lists.annotations.insert(Self::ISTIO_PROXY_CONFIG, hold);
        }
        Self((!lists.labels.is_empty() || !lists.annotations.is_empty()).then(|| Arc::new(lists)))
    }
}

fn is_known(key: &str) -> bool {
    KEYS.contains(&key)
        || UNMODELLED_INJECTORS.iter().any(|it| it.switch == key)
        || INJECTORS.iter().any(|it| it.switch == key || it.annotations.iter().any(|entry| entry.2 == key))
}

fn read_known(mapping: Field<'_>) -> ByName<Mark> {
    let mut marks = ByName::default();
    for entry in mapping.unread_value().map_or(&[][..], |value| value.entries()) {
        if is_known(&entry.key) {
            let field = mapping.peek(&entry.key);
            marks.insert(field.key, field.spanned(field.name_or_empty()));
        }
    }
    marks
}

/// The proxy's configuration can hold secrets, so it does not count as read. It decides only the containers' order.
fn read_hold_application(config: Field<'_>) -> Option<Mark> {
    let (_, rest) = config.unread_value()?.text()?.split_once("holdApplicationUntilProxyStarts")?;
    let holds = rest.trim_start_matches(['"', ':', ' ']).starts_with("true");
    Some(config.spanned(holds.to_string().into()))
}
