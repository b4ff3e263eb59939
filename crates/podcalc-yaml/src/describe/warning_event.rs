//! What is said about a Warning event that podcalc has no account of, whether it is a printed row or an object.

use crate::{Diagnostic, Span, code, markup, quoted};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum WarningEvent {
    MultiAttach,
    /// An autoscaler's pods have a container without a request.
    MissingRequest,
    Other,
}

impl WarningEvent {
    pub fn of_message(message: &str) -> Self {
        if message.starts_with("Multi-Attach error") {
            return Self::MultiAttach;
        }
        if message.contains("missing request for") { Self::MissingRequest } else { Self::Other }
    }

    /// It is a warning, because no all-clear may stand over what the cluster has complained of.
    pub fn diagnostic(self, reason: &str, span: Span) -> Diagnostic {
        match self {
            Self::MultiAttach => multi_attach(span),
            Self::MissingRequest => missing_request(span),
            Self::Other => unexplained(reason, span),
        }
    }
}

fn multi_attach(span: Span) -> Diagnostic {
    let message = "The pod got a node, but cannot start while its volume is attached to another node.";
    let hint = markup![
        "Stop the pod that holds the volume. For a Deployment, run one replica with ",
        code("strategy.type: Recreate"),
        ", or use a ",
        code("ReadWriteMany"),
        " volume."
    ];
    Diagnostic::warning(span, message).hint(hint)
}

fn missing_request(span: Span) -> Diagnostic {
    let message = "The autoscaler cannot work out a percentage, because a container of its pods has no request.";
    Diagnostic::warning(span, message)
        .hint("Give every container one, sidecars included. Paste the HPA and its Deployment to see which lacks it.")
}

fn unexplained(reason: &str, span: Span) -> Diagnostic {
    let what = if reason.is_empty() { "a warning".into() } else { quoted(reason) };
    Diagnostic::warning(span, markup!["The cluster reported ", what, ", which podcalc does not explain."])
        .hint("Read the event's own message. podcalc explains events about scheduling, quota, eviction and memory.")
}
