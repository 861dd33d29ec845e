//! Game review.
