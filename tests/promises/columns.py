"""Every column of every table, classified. A column that is not here fails the first promise's test.

public   May reach the public, for a record that has passed the gate.
private  Text that never may. The test plants a marker in each.
inner    Ids, flags, times, counts and fixed codes, which hold nobody's words.
"""

COLUMNS = {
    "archive.User": {
        "private": "password username name",
        "inner": "id last_login role sees_confidential is_active is_operator joined_at session_number language",
    },
    "archive.AccountLink": {
        "private": "digest invitee",
        "inner": "id made_by expires_at ended_at account resets_authenticator role sees_confidential",
    },
    "archive.RecoveryCode": {"private": "digest", "inner": "id account"},
    "archive.WrongTries": {"private": "who door", "inner": "id count next_try_at"},
    "archive.ArchiveSettings": {
        "public": "versions name introduction method inclusion_rule support contact languages offered_languages "
        "waiting_days second_review invented licence terms accent logo",
        "private": "folded_words notices_to",
        "inner": "id two_factor_required letters_closed sender_days backup_key occasion hidden_fields",
    },
    "archive.Revision": {"inner": "id written public stamp last_claim earlier era closed"},
    "archive.OwnField": {"public": "key label versions type", "inner": "id many public"},
    "archive.Tag": {"public": "name versions", "private": "slug", "inner": "id public"},
    "archive.TaggedVictim": {"inner": "id tag content_object"},
    "archive.TaggedEvent": {"inner": "id tag content_object"},
    "archive.Victim": {
        "public": "id",
        "inner": "state basis consented wait_passed entered_by entered_at first_published_at stale "
        "lookalike_cleared letters_closed",
    },
    "archive.Hold": {"private": "reason", "inner": "id victim placed_by placed_at lifted_at"},
    "archive.Event": {
        "public": "id title versions parent leading_scope",
        "private": "search_text",
        "inner": "state entered_by entered_at attributes_responsibility letters_closed",
    },
    "archive.Place": {
        "public": "id",
        "inner": "state stands_alone merged_into exact_claim settled made_from name_key entered_by entered_at",
    },
    "archive.PlaceLabel": {
        "private": "title search_text spot",
        "inner": "place name_key within waiting lineage stands_alone",
    },
    "archive.PlaceLink": {"private": "wording spot", "inner": "key source levels name_key place state"},
    "archive.PublicPlace": {
        "public": "id name search_text parent_id around lat lon document",
        "inner": "sort_key revision in_downloads",
    },
    "archive.Page": {"public": "id menu", "inner": "kind state past was_at"},
    "archive.PageVersion": {
        "public": "words starts_at ends_at zone",
        "inner": "id page past_at state entered_by entered_at reviewed_by reviewed_at",
    },
    "archive.PagePicture": {"inner": "id page original people"},
    "archive.PagePictureSize": {"inner": "id picture width height file"},
    "archive.PublicPage": {"public": "id document"},
    "archive.PageDependency": {"inner": "id"},
    "archive.ProtectedName": {"private": "spelling", "inner": "id event added_by added_at ended_at attributed waiting"},
    "archive.TakenDownName": {"private": "spelling", "inner": "id victim heading"},
    "archive.KnownName": {
        "private": "spelling anchor other_anchors",
        "inner": "id victim state ties entered vouched unquoted discreet",
    },
    "archive.IndexedText": {"inner": "record_id kind anchors"},
    "archive.TextAnchor": {"private": "anchor", "inner": "anchors only_in_places"},
    "archive.Mention": {
        "private": "text",
        "inner": "id kind record_id field part digest start end candidates meant ground effect discreet",
    },
    "archive.MentionAnswer": {
        "inner": "id record_id digest start end discreet person protected erased ruled_out answered_by answered_at"
    },
    "archive.ErasureDoubt": {"inner": "id tombstone table row record_id digest start end effect"},
    "archive.WithheldSetting": {"public": "key text"},
    "archive.TakeDown": {"private": "line", "inner": "id key about"},
    "archive.CopyStatus": {
        "private": "left_out trouble place url abandoned",
        "inner": "id updater began_at era revision take_down cleared_at stamp sent_at trouble_since mailed_at",
    },
    "archive.FamilyContact": {
        "private": "name relation reach grounds link_digest",
        "inner": "id victim standing decided_by added_at link_expires_at",
    },
    "archive.Wish": {"private": "name", "inner": "id contact matter show state effects made_at"},
    "archive.Letter": {
        "private": "text signature file_type sender reach receipt_digest answer language",
        "inner": "id kind victim event contact file received_at folded state source decided_by decided_at purged",
    },
    "archive.Sending": {"private": "who", "inner": "id size at"},
    "archive.Notice": {"inner": "id letter urgent of_the_copy due_at tries failure", "private": "moderator"},
    "archive.Correction": {
        "public": "field text written_at",
        "inner": "place id victim event settled written_by removed_at",
    },
    "archive.PendingErasure": {
        "private": "reason",
        "inner": "victim people theirs not_theirs only_those asked_by asked_at",
    },
    "archive.Tombstone": {
        "public": "id",
        "private": "key reason files_left taken_out",
        "inner": "erased_by erased_at compacted wiped",
    },
    "archive.TombstoneHash": {"private": "digest", "inner": "id tombstone"},
    "archive.PublicCorrection": {"public": "kind record_id day place", "inner": "id"},
    "archive.SourceText": {
        "private": "text file_name origin offers",
        "public": "language times",
        "inner": "id source file captured answered added_by added_at source_file is_translation machine_pages",
    },
    "archive.SourceFile": {
        "private": "file_name",
        "inner": "id source number kind original language page_count milliseconds access_copy names_the_erased "
        "set_aside added_by added_at due_at tries trouble",
    },
    "archive.SourcePage": {"private": "words", "inner": "id source_file number file width height is_read"},
    "archive.Excerpt": {
        "public": "id start end with_picture title credit file",
        "private": "consent",
        "inner": "source_file cleared_by cleared_at ended_at due_at tries trouble",
    },
    "archive.SearchedText": {"inner": "text_id source_id digest"},
    "archive.TextWord": {"private": "word", "inner": "place text blocks"},
    "archive.TextSound": {"private": "word key code", "inner": "people firsts lasts"},
    "archive.DismissedSource": {"inner": "id victim source dismissed_by"},
    "archive.ImportedReference": {"inner": "id source digest part"},
    "archive.SourceLink": {
        "public": "dead",
        "inner": "source due_at copy_wanted_by tries copy_failure checked_at failure missing_since decided",
    },
    "archive.Source": {
        "public": "id kind title author publisher date url confidential derives_from retracted_at cleared_file",
        "private": "note search_text",
        "inner": "entered_by entered_at",
    },
    "archive.Claim": {
        "public": "field value detail source locator quotation attributed_to inferred state reviewed_at",
        "private": "wording reason",
        "inner": "place link_key "
        "id victim event lowest highest linked_event shown quotation_private position "
        "corrects superseded_by batch "
        "entered_by entered_at reviewed_by",
    },
    "archive.HistoryEntry": {"private": "reason detail", "inner": "place id at actor action victim event source"},
    "archive.PersonLabel": {
        "private": "name sort_key born died age outcome profile",
        "inner": "people victim event state waiting conflict ready unseen compared indexed",
    },
    "archive.LabelTerm": {"private": "term", "inner": "person narrows"},
    "archive.LabelWord": {"private": "word", "inner": "person place size bits"},
    "archive.LabelSound": {"private": "word key code", "inner": "people firsts lasts"},
    "archive.Merge": {"public": "victim head", "inner": "into merged_by merged_at last_entry confirmed_at undone_by"},
    "archive.Pair": {"inner": "id a b score reasons decision decided_by decided_at"},
    "archive.BulkReview": {
        "inner": "id publishing basis wait_passed "
        "last_claim last_entry source batch reviewer total done changed confirmed_at finished_at"
    },
    "archive.BulkItem": {"private": "held_because", "inner": "id review victim"},
    "archive.Upkeep": {"inner": "id chore at by problems revision"},
    "archive.StoredFile": {"inner": "sha256 size added_by added_at"},
    "archive.PortraitImage": {"public": "id", "private": "extension", "inner": "victim original consent"},
    "archive.PortraitSize": {"public": "image width height", "inner": "id file"},
    "archive.Upload": {"private": "file_name request", "inner": "id file added_by added_at"},
    "archive.Import": {
        "private": "file_name sheet request mapping notices stopped_because",
        "inner": "id source started_by started_at finished_at file headers total done absent in_background "
        "undone_by undone_at results order_key resumed_by moved_at original passed_over asked kind archive",
    },
    "archive.Arrival": {"inner": "id batch kind record_id victim decided followed"},
    "archive.SavedView": {"private": "name parameters", "inner": "id owner shared"},
    "archive.Selection": {"inner": "id chosen_by chosen_at batch"},
    "archive.Selected": {"inner": "id selection victim"},
    "archive.Question": {
        "private": "text",
        "inner": "id victim event place source asked_by asked_at assigned_to closed_at",
    },
    "archive.Reply": {"private": "text", "inner": "id question move assigned_to written_by written_at"},
    "archive.ImportRow": {"private": "ref", "inner": "id batch number victim part result digest kept_because whole"},
    "archive.ImportProblem": {"private": "column value message", "inner": "id batch victim row"},
    "archive.PublicPerson": {
        "public": "id sort_key revision named outcome year day anniversary age_group age withheld people "
        "summary document",
        "inner": "stale in_downloads for_search_engines",
    },
    "archive.PublicEvent": {"public": "id sort_key revision parent_id search_text document", "inner": "places"},
    "archive.PublicSource": {"public": "id sort_key revision document", "inner": "in_downloads"},
    "archive.PublicPart": {"public": "person event_id"},
    "archive.PublicCitation": {"public": "source_id person event", "inner": "place id"},
    "archive.PublicListing": {"public": "person kind key label"},
    "archive.PublicGroup": {"public": "kind key label records", "inner": "id"},
    "archive.PublicTally": {"public": "kind key cell records people", "inner": "id"},
    "archive.PublicTerm": {"public": "term person", "inner": "narrows"},
    "archive.PublicWord": {"public": "word person place size bits"},
    "archive.PublicSound": {"public": "word key code", "inner": "people firsts lasts"},
    "archive.Gone": {"public": "id kind revision"},
}

# The fields of the registry that are shown unless a reviewer keeps them back. Every other one gets a marker.
PUBLIC_FIELDS = {
    "person": "name count outcome event born born.place detained detained.place disappeared disappeared.place "
    "died died.place found found.place age sex home occupation relative household incident portrait story tribute "
    "held held.place scene.place identified identified.place buried buried.place commemorated commemorated.place",
    "event": "date place account responsibility toll ages timeline support related",
    "place": "name kind within coordinates account",
}
