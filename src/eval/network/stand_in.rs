//! What the search goes by where an evaluator brings no fitted numbers of its own.

use std::sync::OnceLock;

use super::file::Parameters;
use crate::eval::fitted::{Biases, Calibration, Fitted, StoredOrdering};

/// The built-in network's, which suit any of similar accuracy. Only its static bias says nothing of
/// others, and is left out.
pub(crate) fn stand_in() -> &'static Fitted {
    static STAND_IN: OnceLock<Fitted> = OnceLock::new();
    STAND_IN.get_or_init(|| match Parameters::built_in().calibration {
        Calibration {
            biases: Some(biases),
            margins: Some(margins),
            ordering: Some(StoredOrdering::Current(ordering)),
        } => Fitted { biases: Biases { of_static: [0; 65], ..biases }, margins, ordering },
        _ => unreachable!("the built-in network is calibrated"),
    })
}

/// What is missing comes from [`stand_in`].
pub(super) fn completed(calibration: &Calibration) -> Fitted {
    Fitted {
        biases: calibration.biases.unwrap_or_else(|| stand_in().biases),
        margins: calibration.margins.unwrap_or_else(|| stand_in().margins),
        ordering: match &calibration.ordering {
            Some(StoredOrdering::Current(tables)) => tables.clone(),
            _ => stand_in().ordering.clone(),
        },
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::eval::Evaluator;

    #[test]
    fn the_static_bias_is_that_of_the_built_in_network_alone() {
        let of_static = |evaluator: Evaluator| evaluator.weights().fitted().biases.of_static;
        let own = Parameters::built_in().calibration.biases.unwrap().of_static;
        assert_ne!(own, [0; 65]);
        assert_eq!(of_static(Evaluator::network()), own);
        assert_eq!(of_static(Evaluator::classic()), [0; 65]);
        assert_eq!(completed(&Calibration::default()).biases.of_static, [0; 65]);
    }
}
