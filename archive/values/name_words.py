"""The words that lists put around names: titles, placeholders and descriptions. These lists are model-made."""

from .phrases import phrases, vocabulary

TITLES = phrases("""
    mr, miss, ms, mx, dr, dra, prof, rev, revd, fr, mlle, srta, herr, fräulein, frl, lic, ing, pbro, hno, capt,
    cpt, col, maj, lt, lieut, sgt, sergt, cpl, corpl, pte, pvt, pfc, gen, cdr, cmdr, adm, spr, gnr, dvr, tpr, rfn,
    l/cpl, l/sgt, 2nd lt, 2/lt, lt col, lt-col, ssgt, tte, sgto, gral, cnel, cne, jonkheer, the countess of,
    the countess, the hon, the rev, д-р, проф, рядовой, сержант, лейтенант, капитан, майор, полковник, ефрейтор,
    красноармеец, الدكتور, الدكتورة, الشهيد, الشهيدة, المهندس, النقيب, الملازم, الطفل, الطفلة
""")
# These are also names, so they count as titles only before a full stop or a whole name.
RANKS = phrases("""
    master, major, captain, colonel, lieutenant, second lieutenant, sergeant, corporal, lance corporal, private,
    general, gunner, sapper, rifleman, trooper, seaman, constable, doctor, professor, reverend, father, sister,
    sir, soldado, cabo, sargento, teniente, capitán, coronel, padre, soldat, caporal, sergent, capitaine, abbé,
    gefreiter, unteroffizier, feldwebel, leutnant, hauptmann, oberst, pfarrer, tenente, capitão, señor, monsieur, sr
""")
ONLY_WITH_A_STOP = phrases("don, dona, ks, por, ppor, kpt, mjr, płk, ppłk, sierż, szer, inż")
# A married woman may be listed under her husband's given name, so she keeps this title unless her own name is given.
WIVES_TITLES = phrases("mrs, mme, madame, frau, sra, señora, lady, the countess of, the countess")
SUFFIXES = phrases("jr, sr, jun, sen, junior, senior, ii, iii, iv, hijo, filho, neto, fils, esq, phd, md")
BIRTH_MARKERS = r"n[eé]e|né|born|geb\.?|geborene[r]?|nacida|nascida|de soltera|урожд\.?|урожд[её]нная|maiden name:?"
BIRTH_MARKERS += r"|z d\.|z domu|nata|rođ\."
MARRIED_MARKERS = r"épouse|ép\.|veuve|vve\.?|verh\.|verheiratete|verw\.|verwitwete|по мужу|po mężu"
ALIAS_MARKERS = r"alias|a\.?k\.?a\.?|known as|dite?|genannt|gen\.|vulgo|apodad[oa]|ps\.|pseud\."
# A remark with one of these may contradict the rest of its row.
WEIGHTY_REMARKS = phrases("""
    survived, survivor, alive, rescued, missing, injured, wounded, duplicate, unconfirmed, sobreviviente,
    sobrevivió, vivo, liberado, liberada, herido, herida, duplicado, survivant, survivante, rescapé, rescapée,
    blessé, überlebt, vermisst, sobrevivente, выжил, выжила, жив, жива, مفقود, جريح
""")
PARTICLES = phrases("de, del, da, das, dos, du, von, der, den, y, e, zu")
ARTICLES = phrases("la, las, los")

# Whole cells that stand for no name, besides those that say "not known".
NO_NAME = phrases(
    "N.N., NN, N/N, X, XX, XXX, X.X., XY, not named, Known unto God, "
    "John Doe, Jane Doe, Baby Doe, FNU LNU, FNU, LNU, nomen nescio, Н.Н."
)

# What a word beside a name says of the person: their sex, and their age. Either may be empty.
DESCRIPTIONS = vocabulary(
    {
        ("male", ""): """
            man, male, hombre, varón, masculino, homme, masculin, Mann, männlich, homem, мужчина, мужской, муж,
            رجل, ذكر, maschio, uomo, mężczyzna, erkek, чоловік, чол, чоловіча, muški
        """,
        ("female", ""): """
            woman, female, mujer, femenino, femenina, femme, féminin, Frau, weiblich, mulher, feminino, женщина,
            женский, жен, امرأة, أنثى, femmina, kobieta, kadın, жінка, жін, жіноча, ženski
        """,
        ("male", "young"): "boy, niño, garçon, Junge, menino, мальчик",
        ("female", "young"): "girl, niña, fille, Mädchen, menina, девочка, طفلة",
        ("", ""): """
            person, people, persons, men, women, males, females, boys, girls, children, babies, adults, body,
            bodies, remains, victim, victims, soldier, soldiers, civilian, migrant, migrants, young, pregnant,
            twin, no, number, a, an, and, of, personas, persona, hombres, mujeres, niños, cuerpo, cadáver, restos,
            sexo, de, personne, personnes, hommes, femmes, enfants, corps, Personen, Männer, Frauen, Kinder,
            Leiche, Toter, Tote, Soldat, soldado, pessoa, pessoas, corpo, человек, солдат, труп, тело, شخص, جثة,
            شهيد, أشلاء, الهوية, الاسم, un, une, una, um, uma, ein, eine, osoba, żołnierz, militare, unborn,
            stillborn, foetus, fetus, feto, brothers, sisters, twins
        """,
    }
)
ALSO_SURNAMES = phrases("Mann, Junge, Kind, Minor, Mineur, Menor, Maschio")
# The letters that a column of sexes holds. "M" is male unless the same column shows it to be "mujer" or "mulher".
SEX_LETTERS = vocabulary({"male": "m, м, ч, 男", "female": "f, w, ж, ž, 女"})
