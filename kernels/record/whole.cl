INLINE RecordValue Record_unpack(Record_packed record) { return Record_load_private(&record, 0); }

typedef RecordValue Record_decoded;  // for a clmarshal::Scratch
