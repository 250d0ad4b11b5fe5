//! A mutex for hosts and boards alike. rustls wants its session stores `Sync`, though a run has one thread.

#[derive(Debug)]
pub struct Lock<T>(Inner<T>);

#[cfg(any(feature = "std", test))]
type Inner<T> = std::sync::Mutex<T>;

#[cfg(any(feature = "std", test))]
impl<T> Lock<T> {
    pub const fn new(value: T) -> Self {
        Self(Inner::new(value))
    }

    pub fn with<R>(&self, work: impl FnOnce(&mut T) -> R) -> R {
        work(&mut self.0.lock().unwrap_or_else(std::sync::PoisonError::into_inner))
    }
}

#[cfg(not(any(feature = "std", test)))]
type Inner<T> = critical_section::Mutex<core::cell::RefCell<T>>;

#[cfg(not(any(feature = "std", test)))]
impl<T> Lock<T> {
    pub const fn new(value: T) -> Self {
        Self(Inner::new(core::cell::RefCell::new(value)))
    }

    pub fn with<R>(&self, work: impl FnOnce(&mut T) -> R) -> R {
        critical_section::with(|section| work(&mut self.0.borrow_ref_mut(section)))
    }
}
