--- !<tag:barectf.org,2020/3/config>
trace:
  type:
    $include: [stdint.yaml, stdmisc.yaml]
    native-byte-order: little-endian
    clock-types:
      counter:
        $c-type: uint64_t
    data-stream-types:
      default:
        $is-default: true
        $default-clock-type-name: counter
        event-record-types:
          sample:
            payload-field-type:
              class: structure
              members:
                - a: uint32
                - b: uint32
                - c: uint16
          note:
            payload-field-type:
              class: structure
              members:
                - text: string
