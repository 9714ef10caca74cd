;; Finds the bytes that matter in delimited text, with SIMD. The build assembles it.
(module
  (memory (export "memory") 2)

  ;; For each 32 bytes from 0 to $end, writes two words at $out, a bit a byte: the delimiters, and the quotes and line
  ;; breaks. Each turn of the loop takes 16 bytes, and so fills half of each word.
  (func (export "mark") (param $end i32) (param $out i32) (param $delimiter i32) (param $quote i32)
    (local $at i32) (local $step i32) (local $bytes v128) (local $delimiters v128) (local $quotes v128)
    (local.set $delimiters (i8x16.splat (local.get $delimiter)))
    (local.set $quotes (i8x16.splat (local.get $quote)))
    (local.set $step (i32.const 2))
    (loop $next
      (local.set $bytes (v128.load (local.get $at)))
      (i32.store16 (local.get $out) (i8x16.bitmask (i8x16.eq (local.get $bytes) (local.get $delimiters))))
      (i32.store16 offset=4 (local.get $out)
        (i8x16.bitmask
          (v128.or
            (i8x16.eq (local.get $bytes) (local.get $quotes))
            (v128.or
              (i8x16.eq (local.get $bytes) (i8x16.splat (i32.const 0x0a)))
              (i8x16.eq (local.get $bytes) (i8x16.splat (i32.const 0x0d)))))))
      ;; The steps are 2, to the upper halves, and 6, to the next pair of words.
      (local.set $out (i32.add (local.get $out) (local.get $step)))
      (local.set $step (i32.sub (i32.const 8) (local.get $step)))
      (local.set $at (i32.add (local.get $at) (i32.const 16)))
      (br_if $next (i32.lt_u (local.get $at) (local.get $end))))))
