//! Tests of the decoder, the encoder and what is built on them.

mod causes;
mod classes;
mod decoding;
mod faults;
mod forms;
mod limits;
mod pack;
mod properties;
mod proposal;
mod sample;
mod streams;
mod support;
mod unions;
