"""An imitation of Wikidata's API."""


def item(item_id, name, *, language="en", aliases=(), wikis=0, **claims):
    def claim(value):
        if value[0] in "Q+":
            value = {"id" if value[0] == "Q" else "time": value}
        return {"mainsnak": {"datavalue": {"value": value}}, "rank": "normal"}

    return {
        "id": item_id,
        "labels": {language: {"value": name}},
        "aliases": {"en": [{"value": alias} for alias in aliases]} if aliases else [],
        "sitelinks": {f"wiki{number}": {} for number in range(wikis)},
        "claims": {prop: [claim(value)] for prop, value in claims.items()},
    }


def wikidata_api(*items):
    def answer(request):
        query = request.query
        if query["action"] == "wbsearchentities":
            return {
                "search": [{"id": each["id"]} for each in items if found(each, query["search"])]
            }
        languages = query["languages"].split("|")
        known = {
            each["id"]: each
            | {"labels": {k: v for k, v in each["labels"].items() if k in languages}}
            for each in items
        }
        ids = query["ids"].split("|")
        return {"entities": {key: known.get(key, {"id": key, "missing": ""}) for key in ids}}

    def found(each, text):
        names = [*each["labels"].values(), *dict(each["aliases"]).get("en", [])]
        return any(name["value"].lower().startswith(text.lower()) for name in names)

    return answer
