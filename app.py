"""The app's entry point: streamlit run app.py."""

from sumlens.views import navigation

navigation.route()
