//! Whole connections over NB-IoT. With `--nocapture` each test prints its figures.

mod standard;
mod thesis;
