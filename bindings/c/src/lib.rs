//! outflank for C. The comments on public items become those of `include/outflank.h`.
//!
//! This file has the rules of the boundary: errors, panics, pointers and structs that can grow.
//! Every exported function is unsafe for one reason, which the header's preface states: each pointer
//! is null or valid. The safety notes below call that "the contract".

// The types have their C names, so that the comments are right in both languages.
#![allow(non_camel_case_types)]

pub mod engine;
pub mod game;
pub mod results;

use std::cell::Cell;
use std::ffi::{CStr, CString, c_char};
use std::fmt::Display;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::ptr::{self, NonNull};

use outflank_status::*;

/// How a call ended.
#[repr(i32)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum outflank_status {
    /// All is well.
    OUTFLANK_OK = 0,
    /// An argument is NULL, out of range or not UTF-8, or it makes no sense for this call.
    OUTFLANK_ERROR_ARGUMENT = 1,
    /// A text is not the game, board or move that it should be.
    OUTFLANK_ERROR_PARSE = 2,
    /// The rules do not allow the move, or there is none to take back.
    OUTFLANK_ERROR_ILLEGAL_MOVE = 3,
    /// The engine is at work on another task.
    OUTFLANK_ERROR_BUSY = 4,
    /// The system refused the memory or the threads of an engine.
    OUTFLANK_ERROR_RESOURCES = 5,
    /// A fault in outflank itself, which is worth a report. All handles can still be used.
    OUTFLANK_ERROR_INTERNAL = 6,
}

/// Why a call failed.
struct Failure(outflank_status, String);

type Outcome<T = ()> = Result<T, Failure>;

fn bad_argument(cause: impl Display) -> Failure {
    Failure(OUTFLANK_ERROR_ARGUMENT, cause.to_string())
}

fn is_null(name: &str) -> Failure {
    bad_argument(format!("{name} is NULL"))
}

/// The room for a message, with its zero byte. A longer one is cut short.
const MESSAGE_BYTES: usize = 1024;

thread_local! {
    /// It never moves, so a pointer that a caller has kept shows a later message and cannot dangle.
    /// C may well ask for it first in `printf("%d %s", call(), outflank_last_message())`.
    static MESSAGE: [Cell<u8>; MESSAGE_BYTES] = const { [const { Cell::new(0) }; MESSAGE_BYTES] };
}

fn set_message(message: Option<String>) {
    let text = message.map_or(String::new(), |text| text.replace('\0', "\\0"));
    let bytes = text[..text.floor_char_boundary(MESSAGE_BYTES - 1)].bytes().chain([0]);
    MESSAGE.with(|own| own.iter().zip(bytes).for_each(|(cell, byte)| cell.set(byte)));
}

/// Runs the body of an exported function, which may succeed with a warning. No panic gets past it.
fn guard_with_warning(body: impl FnOnce() -> Outcome<Option<String>>) -> outflank_status {
    let outcome = catch_unwind(AssertUnwindSafe(body)).unwrap_or_else(|panic| {
        let text = panic.downcast_ref::<String>().map(String::as_str);
        let text = text.or(panic.downcast_ref::<&str>().copied()).unwrap_or("a panic");
        Err(Failure(OUTFLANK_ERROR_INTERNAL, format!("a fault in outflank: {text}")))
    });
    let (status, message) = match outcome {
        Ok(warning) => (OUTFLANK_OK, warning),
        Err(Failure(status, message)) => (status, Some(message)),
    };
    set_message(message);
    status
}

fn guard(body: impl FnOnce() -> Outcome) -> outflank_status {
    guard_with_warning(|| body().map(|()| None))
}

/// What a pointer points to. The contract must hold for it.
unsafe fn borrow<'a, T>(pointer: *const T, name: &str) -> Outcome<&'a T> {
    // SAFETY: the contract.
    unsafe { pointer.as_ref() }.ok_or_else(|| is_null(name))
}

/// The text of a C string. The contract must hold for it.
unsafe fn text<'a>(pointer: *const c_char, name: &str) -> Outcome<&'a str> {
    if pointer.is_null() {
        return Err(is_null(name));
    }
    // SAFETY: it is not null, so by the contract it ends in a zero byte.
    let bytes = unsafe { CStr::from_ptr(pointer) };
    bytes.to_str().map_err(|cause| bad_argument(format!("{name}: {cause}")))
}

/// The place where a caller wants a result, which may hold anything until it is written.
struct Out<T>(NonNull<T>);

impl<T> Out<T> {
    /// Checks the pointer, for which the contract must hold, and writes what a failure leaves there.
    unsafe fn new(pointer: *mut T, name: &str, on_failure: T) -> Outcome<Out<T>> {
        let out = Out(NonNull::new(pointer).ok_or_else(|| is_null(name))?);
        out.set(on_failure);
        Ok(out)
    }

    fn set(&self, value: T) {
        // SAFETY: `new` has checked that it is not null, and the contract that it is valid.
        unsafe { self.0.write(value) }
    }
}

impl<T> Out<*mut T> {
    /// Hands a value to the caller, who gives it back to [`free`].
    fn give(&self, value: T) {
        self.set(Box::into_raw(Box::new(value)));
    }
}

impl Out<*mut c_char> {
    /// Hands a text to the caller, who gives it back to [`outflank_string_free`].
    fn give_text(&self, text: String) -> Outcome {
        let text = CString::new(text).map_err(|_| bad_argument("the text has a zero byte"))?;
        self.set(text.into_raw());
        Ok(())
    }
}

/// Drops what was handed out as a box. The pointer must be null, or such a box that is still live.
unsafe fn free<T>(pointer: *mut T) {
    if !pointer.is_null() {
        // SAFETY: as the caller has promised.
        let owned = unsafe { Box::from_raw(pointer) };
        let _ = catch_unwind(AssertUnwindSafe(|| drop(owned)));
    }
}

/// A struct that the caller provides, and that may be shorter or longer than ours because it was
/// compiled with another release's header.
///
/// # Safety
///
/// It must begin with its size as a `u32`, have no padding, and be valid with any bits in it.
unsafe trait Growing: Copy {}

/// No struct will grow to this many bytes, so a larger size is one that was never set.
const MAX_STRUCT_BYTES: usize = 4096;

/// The size that a caller's struct states. The pointer must be valid, or null.
unsafe fn stated_size<T: Growing>(pointer: *const T, name: &str) -> Outcome<usize> {
    // SAFETY: a `Growing` begins with its size.
    let size = *unsafe { borrow(pointer.cast::<u32>(), name) }? as usize;
    // A size that is not aligned would end within a field.
    if size == 0 || size > MAX_STRUCT_BYTES || !size.is_multiple_of(align_of::<T>()) {
        return Err(bad_argument(format!("{name}.size is {size}; set it to the struct's sizeof")));
    }
    Ok(size)
}

/// A copy of the caller's struct, with zeros for the fields that it lacks, or for all if the pointer
/// is null. The contract must hold for the pointer.
unsafe fn read_struct<T: Growing>(pointer: *const T, name: &str) -> Outcome<T> {
    // SAFETY: any bits are a valid `T`, and by the contract the caller's struct has the bytes that
    // it states.
    unsafe {
        let mut own: T = std::mem::zeroed();
        if !pointer.is_null() {
            let bytes = std::slice::from_raw_parts(pointer.cast(), stated_size(pointer, name)?);
            let (known, newer): (&[u8], _) = bytes.split_at(bytes.len().min(size_of::<T>()));
            if newer.iter().any(|&byte| byte != 0) {
                return Err(bad_argument(format!("{name} sets a field of a later release")));
            }
            ptr::copy_nonoverlapping(known.as_ptr(), (&raw mut own).cast(), known.len());
        }
        Ok(own)
    }
}

/// Fills in as much of the caller's struct as it has, but for its size. Fields of a later release
/// become zero. The contract must hold for the pointer.
unsafe fn write_struct<T: Growing>(pointer: *mut T, name: &str, value: T) -> Outcome {
    // SAFETY: `value` has no padding, and by the contract the caller's struct has the bytes that it
    // states.
    unsafe {
        let (size, bytes) = (stated_size(pointer, name)?, pointer.cast::<u8>());
        ptr::write_bytes(bytes, 0, size);
        ptr::copy_nonoverlapping((&raw const value).cast(), bytes, size.min(size_of::<T>()));
        pointer.cast::<u32>().write(size as u32);
    }
    Ok(())
}

/// The library's release, such as "0.1.0". The string is static.
#[unsafe(no_mangle)]
pub extern "C" fn outflank_version() -> *const c_char {
    concat!(env!("CARGO_PKG_VERSION"), "\0").as_ptr().cast()
}

/// What this thread's last call that returns a status has to say: why it failed, or after a success a
/// warning, or else "". The library owns the string, and the thread's next such call overwrites it.
#[unsafe(no_mangle)]
pub extern "C" fn outflank_last_message() -> *const c_char {
    MESSAGE.with(|own| own.as_ptr().cast())
}

/// Frees a string that the library has handed over. NULL is allowed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn outflank_string_free(string: *mut c_char) {
    if !string.is_null() {
        // SAFETY: by the contract it came from `Out::give_text`.
        drop(unsafe { CString::from_raw(string) });
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    // No call from C can cause a panic on purpose, so tests/api.c cannot check this.
    #[test]
    fn a_panic_becomes_a_status_and_a_message() {
        assert_eq!(guard(|| panic!("{} is odd", 1 + 2)), OUTFLANK_ERROR_INTERNAL);
        // SAFETY: the message is a C string.
        let message = unsafe { text(outflank_last_message(), "") }.ok();
        assert_eq!(message, Some("a fault in outflank: 3 is odd"));
    }
}
