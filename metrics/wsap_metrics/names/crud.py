"""Reading an operation's verb as one of create, read, update and delete."""

from typing import Literal

Action = Literal["create", "read", "update", "delete"]

# English first, then Dutch, French, German, Italian, Portuguese, Spanish and the Scandinavian languages.
_VERBS: dict[Action, str] = {
    "create": """
        create add insert
        toevoegen ajouter creer créer anlegen erstellen hinzufuegen aggiungi inserisci adicionar cadastrar criar
        incluir inserir agregar crear insertar opret opprett skapa
    """,
    "read": """
        read get fetch retrieve list find select load
        ophalen lire lister obtenir abrufen lesen leggi obter listar leer obtener hamta hämta hent
    """,
    "update": """
        update modify edit set save upsert put store
        wijzigen modifier aendern ändern aktualisieren setzen speichern aggiorna alterar atualizar salvar
        actualizar editar guardar modificar opdater oppdater uppdatera
    """,
    "delete": """
        delete remove destroy
        verwijderen supprimer loeschen löschen elimina excluir remover borrar eliminar slet slett radera
    """,
}
CRUD_ACTIONS = {verb: action for action, verbs in _VERBS.items() for verb in verbs.split()}
