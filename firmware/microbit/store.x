/* The station keeps its plan and its journal in the flash above 96K. */
ASSERT(__sidata + SIZEOF(.data) <= 96K, "the code reaches into the station's store");
