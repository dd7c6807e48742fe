"""The text of the example's two press cuttings, a paragraph on each line. They are invented, like all the rest."""

FIRST_REPORT = "\n".join(
    [
        "Eleven people were lost on Friday when fire ran through the harbour school at Port Averil. The children were "
        "between five and ten years old, an official said. Three people were hurt.",
        "Petrol was poured in the boat store under the hall. Police at first sought Edric Marrowgate, whose coat was "
        "found on the slip, but now say that the fire was set by his brother, who also died.",
        "Thirteen are lost in all, counting Corvin Marrowgate and his mother. She was found at Netter’s Cottage, and "
        "several papers say that she taught at the school.",
        "A vigil was held on the north quay on Friday evening.",
    ]
)

SECOND_REPORT = "\n".join(
    [
        "They were Anton and Tove. They were six and seven, and they were learning a song.",
        "The names of the eleven were read out on Saturday, once every family had been told. Among them are Ines "
        "Valderrey, 33, a teacher; Samir Darwazi, 41, the caretaker; and a man of about seventy known only as Pell.",
        "Piet Corrowin, whose daughter Maud was seven, asked to be left in peace. Józefa Kalinar had turned seven on "
        "Tuesday. Wen Bailu and Liesl Thornaby were six.",
        "At the chapel one voice was missing from the choir: that of Anton Yarrowby, 6.",
        "Oriel Fenhallow, 52, and Tomas Aldequist, 38, were hurt. Paraffin from the school’s own heaters was used, the "
        "fire officer said.",
        "Every boat in the harbour lowered its flag, and the cottage hospital opened a room for anyone who needed to "
        "talk.",
    ]
)

YEAR_ON = "Eleven rowan trees were planted by the school on Saturday, one for each of those who were lost."
