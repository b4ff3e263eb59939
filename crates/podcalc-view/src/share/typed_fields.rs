//! The fields of Kubernetes' own kinds that cannot hold free text, which a link keeps so that it still reads well.

/// Mappings and lists of fixed fields. Each of their own fields is judged in turn.
const STRUCTURES: &str = "accessModes add capabilities conditions configMap configMapRef csi drop emptyDir envFrom \
    grpc httpGet imagePullSecrets livenessProbe matchLabels metadata ownerReferences persistentVolumeClaim ports \
    readinessProbe resizePolicy seccompProfile secret secretRef securityContext selector spec startupProbe status \
    strategy tcpSocket volumeMounts volumes";

/// Names, paths, numbers and fixed choices.
const SCALARS: &str = "accessModes add apiVersion backoffLimit completionMode completions defaultMode driver drop \
    fsGroup generation kind maxUnavailable medium minAvailable mountPath name namespace phase port protocol qosClass \
    replicas resourceVersion revisionHistoryLimit runAsGroup runAsUser schedule scheme status subPath type uid \
    volumeMode";
const SCALAR_ENDINGS: [&str; 8] = ["Name", "Policy", "Port", "Replicas", "Seconds", "Threshold", "Time", "Timestamp"];

/// Mappings in which the user chooses the keys, so that a key says nothing about its value.
const FREE_FORM: [&str; 4] = ["annotations", "data", "binaryData", "stringData"];

/// Mappings from a resource's name to a quantity.
const RESOURCE_LISTS: &str = "allocatable capacity default defaultRequest hard kubeReserved limits max maxAllowed \
    maxLimitRequestRatio min minAllowed overhead podFixed requests systemReserved usage used";

pub fn is_resource_list(key: &str) -> bool {
    RESOURCE_LISTS.split_whitespace().any(|known| known == key)
}

pub fn is_structure(key: &str) -> bool {
    STRUCTURES.split_whitespace().any(|known| known == key)
}

pub fn is_scalar(key: &str) -> bool {
    SCALARS.split_whitespace().any(|known| known == key) || SCALAR_ENDINGS.iter().any(|ending| key.ends_with(ending))
}

pub fn is_free_form(key: &str) -> bool {
    FREE_FORM.contains(&key)
}

/// A custom resource gives its fields whatever meaning it likes.
pub fn is_built_in(api_version: &str) -> bool {
    let group = api_version.rsplit_once('/').map_or("", |(group, _)| group);
    !group.contains('.') || ["node.k8s.io", "scheduling.k8s.io", "storage.k8s.io"].contains(&group)
}
