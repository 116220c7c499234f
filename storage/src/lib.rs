//! A yonabe run directory: catalogue, shards and nets.
